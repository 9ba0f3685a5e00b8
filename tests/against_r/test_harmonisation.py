import numpy as np
import pytest

from radiomics_core import api
from tests.against_r.files import FEATURES, answers, assert_same, load, patients

R = answers("harmonisation")
PARAMETRIC, NONPARAMETRIC = {"harmonisation": "combat"}, {"harmonisation": "combat-nonparametric"}
COVARIATES, REFERENCE = {"covariates": ("age", "sex", "stage")}, {"reference_scanner": "B"}
COMBATS = {
    "parametric": PARAMETRIC,
    "nonparametric": NONPARAMETRIC,
    "parametric_covariates": PARAMETRIC | COVARIATES,
    "nonparametric_covariates": NONPARAMETRIC | COVARIATES,
    "parametric_reference": PARAMETRIC | REFERENCE,
    "nonparametric_reference_covariates": NONPARAMETRIC | REFERENCE | COVARIATES,
}


@pytest.fixture(scope="module")
def standardised():
    return api.harmonise(load(), harmonisation="standardise")


def shown(result):
    return result.table().loc[R["rows"], result.features]


@pytest.mark.parametrize("name", COMBATS)
def test_combat_equals_sva(name):
    assert_same(shown(api.harmonise(load(radiomic=FEATURES), **COMBATS[name])), R[name])


@pytest.mark.parametrize("name", ["parametric", "nonparametric"])
def test_combat_with_missing_values_equals_sva_but_for_its_divisor(name):
    """The gaps are even, since sva's grand mean weights a scanner by its patients, and ours by its known values."""
    table = patients("development")
    place = table.groupby("scanner").cumcount().to_numpy() + 1
    table[FEATURES] = table[FEATURES].mask(np.add.outer(place, np.arange(len(FEATURES)) + 1) % 10 == 0)
    assert_same(shown(api.harmonise(load(table, FEATURES), **COMBATS[name])), R[f"{name}_gaps"])


def test_combat_with_the_outcome_equals_sva():
    result = api.harmonise(load(radiomic=FEATURES), outcome_in_boxplots=True, **PARAMETRIC)
    assert_same(result.evidence["with-outcome"].values[R["rows"]], R["with_outcome"])


def test_standardisation(standardised):
    assert_same(shown(standardised), R["standardised"])


def test_kruskal_wallis_with_benjamini_hochberg(standardised):
    assert_same({name: own.q_values for name, own in standardised.evidence.items()}, R["q_values"], atol=0)
    assert standardised.summary()["differing_before"] == R["differing"]


def test_event_rates(standardised):
    assert_same(standardised.event_rates, R["event_rates"])
    assert_same(standardised.summary()["event_rate_p_value"], R["event_rate_p_value"])


def test_boxes(standardised):
    assert_same(standardised.evidence["none"].boxes[:, :, standardised.features.index("gappy")], R["boxes"])


def test_principal_components_up_to_their_sign():
    components = api.harmonise(load(radiomic=FEATURES[:10])).evidence["none"].components[R["rows"]]
    assert_same(components * np.sign(components[0] * R["components"][0]), R["components"])
