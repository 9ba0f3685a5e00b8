import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from radiomics_core import api
from radiomics_core.evaluation.baseline import category_p_value, compare_groups
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.binary.discrimination import CrossTable, auc_difference, auc_with_interval
from tests.made_up import make_cohort

EVENTS = np.arange(60) % 3 == 0
SCORES = np.random.default_rng(0).normal(size=60) + EVENTS


def test_perfect_auc_has_an_interval_that_narrows_with_more_patients():
    small, large = (auc_with_interval(events * 1.0, events) for events in (EVENTS[:12], EVENTS))
    assert (small.value, small.high) == (1, 1)
    assert 0.5 < small.low < large.low < 1
    assert auc_with_interval(-1.0 * EVENTS, EVENTS)[:3] == pytest.approx((0, 0, 1 - large.low))


def test_identical_models_do_not_differ():
    assert auc_difference(SCORES, 2 * SCORES, EVENTS) == (0, 0, 0, 1)


def test_constant_risk():
    summary = Appraisal.of(np.zeros(60), EVENTS, 0.7).summary()
    assert (summary["auc"], summary["brier"], summary["sensitivity"]) == (0.5, 0.25, 0)
    assert summary["calibration_in_the_large"] == pytest.approx(np.log(0.5))


def test_calibration_intervals_equal_statsmodels():
    calibration = Appraisal.of(SCORES, EVENTS, None).calibration
    shift = sm.GLM(EVENTS * 1, np.ones(60), sm.families.Binomial(), offset=SCORES).fit()
    slope = sm.GLM(EVENTS * 1, sm.add_constant(SCORES), sm.families.Binomial()).fit()
    assert calibration.in_the_large[1:3] == pytest.approx(shift.conf_int()[0], abs=1e-4)
    assert calibration.slope[1:3] == pytest.approx(slope.conf_int()[1], abs=1e-4)


def test_cross_table():
    rates = CrossTable.of(np.arange(60) < 30, EVENTS).rates
    assert [rate.value for rate in rates.values()] == pytest.approx([0.5, 0.5, 1 / 3, 2 / 3])
    assert rates["ppv"][1:3] == pytest.approx(tuple(stats.binomtest(10, 30).proportion_ci(method="wilson")))


def test_baseline_tests():
    assert category_p_value(np.array([[7, 12], [2, 29]])) == pytest.approx(0.0184, abs=5e-5)
    row = compare_groups("x", pd.Series(np.arange(1.0, 10)), pd.Series([*range(11, 20), np.nan], dtype=float))
    assert row.rows == [("median [IQR]", "5 [3, 7]", "15 [13, 17]"), ("missing", "0 (0%)", "1 (10%)")]
    assert row.p_value < 0.001


def test_odds_ratios_get_intervals_only_for_variables_fixed_in_advance():
    cohort = make_cohort()
    table = cohort.table
    columns = sm.add_constant(pd.get_dummies(table[["age", "stage"]], drop_first=True, dtype=float))
    peer = sm.Logit((table.event == "yes") * 1, columns).fit(disp=False)
    expected = np.column_stack([peer.conf_int(), peer.pvalues])[1:]
    np.testing.assert_allclose(
        api.fit(cohort, model="logistic", predictors="clinical").intervals, expected, atol=1e-6
    )
    assert api.fit(cohort, model="logistic").intervals == []
