"""The stated rule for a scanner and a feature is what the harmoniser does."""

import json

import numpy as np
import pandas as pd
import pytest

from radiomics_core.harmonise import HARMONISERS
from radiomics_core.harmonise.rules import Curve
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import PreparationSettings
from tests.made_up import make_cohort, with_columns

SETTINGS = [
    *({"harmonisation": name} for name in HARMONISERS.labels),
    {"harmonisation": "combat", "covariates": ("stage", "age"), "reference_scanner": "s1"},
    {"harmonisation": "combat-nonparametric", "covariates": ("age",)},
]


def by_hand(rule, values, covariates):
    if isinstance(rule, Curve):
        assert (np.diff(rule.at) > 0).all()
        return np.where(np.isnan(values), np.nan, np.interp(values, rule.at, rule.scores))
    terms = [slope * covariates.iloc[:, index] for index, slope in enumerate(rule.covariate_slopes)]
    return rule.intercept + rule.slope * values + sum(terms)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_rules_give_the_harmonised_values(settings, seed):
    """On known scanners, a registered one (s2) and an unknown one (s3), with awkward features."""
    cohort = make_cohort(200, 6, (0.4,) * 4, seed=seed, missing=0.05)
    table, on_s0 = cohort.table, cohort.scanners == "s0"
    cohort = with_columns(
        cohort,
        f02=table.f02.round(),
        f03=table.f03.mask(on_s0, 0.1),
        f04=table.f04.mask(on_s0),
        f05=np.exp(table.f05) * 1e9,
        age=table.age.mask(table.index % 9 == 0),
    )
    settings = PreparationSettings(**settings, exempt=("f01",), variation_filter=False, max_missing=1)
    patients = Patients.of(cohort)
    fitted = Preparer(settings).fit(patients.take(patients.scanner < 2))
    state = fitted.registered(patients.take(patients.scanner == 2)).state()
    preparer = Preparer(settings).restore(json.loads(json.dumps(state, allow_nan=False)))
    design, harmonised = preparer.transform(patients), preparer.harmonised(patients)
    columns = pd.DataFrame(design.values, columns=[name for one in design.variables for name in one.columns])
    assert preparer.features_ == list(patients.features)
    for code, scanner in enumerate(patients.scanners):
        rows = patients.scanner == code
        for index, feature in enumerate(patients.features):
            rule, covariates = preparer.rule(scanner, feature), columns.loc[rows, preparer.covariate_columns]
            expected = harmonised[rows, index]
            found = by_hand(rule, patients.radiomic[rows, index], covariates)
            np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)
    assert preparer.rule(None, "f00") == preparer.rule("s3", "f00")
