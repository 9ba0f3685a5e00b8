import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.harmonise.effects import event_rate_p_value, kruskal_wallis
from tests.made_up import make_cohort, with_columns, with_roles

METHODS = ["standardise", "combat", "combat-nonparametric"]


def harmonised(cohort, method, **settings):
    return api.harmonise(cohort, harmonisation=method, **settings).table()[list(cohort.roles.radiomic)]


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("parametric", {"harmonisation": "combat"}),
        ("nonparametric", {"harmonisation": "combat-nonparametric"}),
        ("nonparametric_age_sex", {"harmonisation": "combat-nonparametric", "covariates": ("age", "sex")}),
        ("parametric_reference_opc", {"harmonisation": "combat", "reference_scanner": "OPC-Radiomics"}),
    ],
)
def test_combat_equals_sva(shared, file, settings):
    ours = api.harmonise(api.load(shared / "data/cohorts/head_neck_opc_hn1_ct.csv"), **settings).table()
    theirs = pd.read_csv(shared / f"reference/combat_{file}.csv.gz")
    assert ours.pop("patient_id").tolist() == theirs.pop("patient_id").tolist()
    assert theirs.shape == (469, 101)
    assert ((ours[theirs.columns] - theirs).abs() / theirs.std()).to_numpy().max() < 1e-6


@given(st.integers(0, 1000), st.sampled_from([0, 0.1]))
def test_standardisation_equals_pandas(seed, missing):
    cohort = make_cohort(60, 4, (0.4, 0.4, 0.4), seed=seed, missing=missing)
    by_scanner = cohort.table[list(cohort.roles.radiomic)].groupby(cohort.scanners)
    expected = by_scanner.transform(lambda column: (column - column.mean()) / column.std())
    np.testing.assert_allclose(harmonised(cohort, "standardise"), expected, atol=1e-10)


@given(st.integers(0, 1000))
def test_scanner_tests_equal_scipy(seed):
    rng = np.random.default_rng(seed)
    values, scanner, events = (
        rng.integers(0, 9, (60, 3)).astype(float),
        np.arange(60) % 3,
        rng.random(60) < 0.5,
    )
    values[rng.random(values.shape) < 0.1] = np.nan
    expected = stats.kruskal(*(values[scanner == code] for code in range(3)), nan_policy="omit").pvalue
    np.testing.assert_allclose(kruskal_wallis(values, scanner), expected)
    table = pd.crosstab(events, scanner)
    assert event_rate_p_value(events, scanner) == pytest.approx(stats.chi2_contingency(table).pvalue)


def test_boxes_equal_numpy_percentiles():
    cohort = make_cohort(missing=0.1)
    expected = np.nanpercentile(cohort.table.query("scanner == 's1'")["f03"], [5, 25, 50, 75, 95])
    np.testing.assert_allclose(api.harmonise(cohort).evidence["none"].boxes[1, :, 3], expected)


def test_feature_constant_on_one_scanner_is_centred_there_and_takes_the_pooled_sd():
    cohort = make_cohort()
    cohort = with_columns(cohort, f02=cohort.table.f02.where(cohort.scanners == "s0", 0.1))
    for method in METHODS:
        on_s1 = harmonised(cohort, method).f02[cohort.scanners == "s1"]
        assert on_s1.to_numpy() == pytest.approx(0 if method == "standardise" else cohort.table.f02.mean())


@pytest.mark.parametrize("method", METHODS)
class TestAwkwardCohorts:
    def test_scanner_with_one_patient(self, method):
        cohort = make_cohort()
        cohort = with_columns(cohort, scanner=pd.Categorical(["lone", *cohort.scanners[1:]]))
        assert "lone" in api.harmonise(cohort, harmonisation=method).population.exclusions[0][0]
        kept = api.harmonise(cohort, harmonisation=method, min_patients=1)
        assert "lone" in kept.notes[0]
        assert np.isfinite(kept.table()[kept.features]).all(axis=None)

    def test_single_feature(self, method):
        cohort = make_cohort(features=1)
        by_scanner = harmonised(cohort, method).f00.groupby(cohort.scanners).agg(["mean", "std"])
        np.testing.assert_allclose(by_scanner.loc["s0"], by_scanner.loc["s1"], atol=1e-9)

    def test_constant_feature_changes_no_other(self, method):
        cohort = make_cohort()
        constant = with_roles(with_columns(cohort, flat=0.1), radiomic=(*cohort.roles.radiomic, "flat"))
        result = harmonised(constant, method)
        assert result.pop("flat").to_numpy() == pytest.approx(0 if method == "standardise" else 0.1)
        np.testing.assert_allclose(result, harmonised(cohort, method))

    def test_missing_cells_stay_missing_and_spread_nowhere(self, method):
        cohort = make_cohort(missing=0.1)
        cohort = with_columns(cohort, f05=np.nan, f06=cohort.table.f06.where(cohort.scanners == "s0"))
        covariates = ("age",) if method != "standardise" else ()
        result = harmonised(cohort, method, covariates=covariates)
        assert result.isna().equals(cohort.table[result.columns].isna())

    def test_integer_features_and_numbered_scanners(self, method):
        cohort = make_cohort()
        table = cohort.table.assign(**(cohort.table[list(cohort.roles.radiomic)] * 100).round())
        whole = table.astype(dict.fromkeys(cohort.roles.radiomic, int)).assign(
            scanner=table.scanner.cat.codes
        )
        read = api.load(whole, id="id", outcome="event", scanner="scanner", radiomic=("f*",))
        np.testing.assert_allclose(
            harmonised(read, method), harmonised(with_columns(cohort, **table), method)
        )

    def test_exempt_features_stay_as_measured(self, method):
        cohort = make_cohort()
        assert harmonised(cohort, method, exempt=("f03",)).f03.equals(cohort.table.f03)


@pytest.mark.parametrize("method", METHODS[1:])
class TestComBatOptions:
    def test_single_scanner_is_left_as_it_is(self, method):
        cohort = make_cohort(rates=(0.4,))
        np.testing.assert_allclose(harmonised(cohort, method), cohort.table[list(cohort.roles.radiomic)])

    def test_confounded_covariate_is_named(self, method):
        cohort = make_cohort()
        with pytest.raises(InputError, match="stage is confounded"):
            harmonised(with_columns(cohort, stage=cohort.table.scanner), method, covariates=("age", "stage"))

    def test_covariate_with_a_missing_value(self, method):
        cohort = make_cohort()
        gappy = with_columns(cohort, age=cohort.table.age.mask(cohort.table.index == 3))
        result = harmonised(gappy, method, covariates=("age",))
        change = (result - harmonised(cohort, method, covariates=("age",))).abs()
        assert change.notna().all(axis=None)
        assert change.mean(axis=None) < 0.03

    def test_unknown_reference_scanner_is_named(self, method):
        with pytest.raises(InputError, match=r"s9 is not a scanner.*s0, s1"):
            harmonised(make_cohort(), method, reference_scanner="s9")

    def test_outcome_never_reaches_the_table(self, method):
        cohort = make_cohort(rates=(0.2, 0.7))
        with pytest.raises(InputError, match="outcome cannot be a covariate"):
            harmonised(cohort, method, covariates=("event",))
        assert harmonised(cohort, method, outcome_in_boxplots=True).equals(harmonised(cohort, method))


def test_small_scanners_can_be_pooled():
    cohort = make_cohort()
    names = [f"small{index % 3}" for index in range(12)]
    cohort = with_columns(cohort, scanner=pd.Categorical([*names, *cohort.scanners[12:]]))
    assert api.harmonise(cohort).population.patients == 108
    pooled = harmonised(cohort, "standardise", pool_small_scanners=True).f00[:12]
    np.testing.assert_allclose(pooled, stats.zscore(cohort.table.f00[:12], ddof=1))


def test_non_parametric_combat_loses_no_feature_of_the_six_centres(shared):
    cohort = api.load(shared / "data/cohorts/nsclc_six_centres_ct.csv.gz")
    result = harmonised(cohort, "combat-nonparametric")
    assert result.isna().equals(cohort.table[result.columns].isna())
