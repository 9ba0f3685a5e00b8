"""Every method is shown, and the verdict names a better one."""

import numpy as np
import pandas as pd
from scipy import stats

from radiomics_core import api
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.views.blocks import Chart, Table
from radiomics_core.views.harmonise import view
from tests.made_up import make_cohort, with_columns


def skewed_on_one_scanner(on_second=150):
    cohort, second = make_cohort(300), np.arange(300) < on_second
    rng = np.random.default_rng(0)
    features = {
        name: np.where(second, rng.lognormal(0, 3, 300), -rng.lognormal(0, 1, 300))
        for name in cohort.roles.radiomic
    }
    return with_columns(cohort, scanner=pd.Categorical(np.where(second, "s1", "s0")), **features)


def test_each_method_has_the_count_that_it_gives_when_chosen():
    cohort = skewed_on_one_scanner()
    counts = api.harmonise(cohort).summary()["differing_by_method"]
    assert counts.keys() == HARMONISERS.labels.keys()
    for method, count in counts.items():
        table = api.harmonise(cohort, harmonisation=method).table()
        p_values = stats.kruskal(
            *(rows for _, rows in table[list(cohort.roles.radiomic)].groupby(table.scanner))
        ).pvalue
        assert count == (stats.false_discovery_control(p_values) < 0.05).sum()


def test_the_charts_hold_every_method_with_its_own_medians():
    result = api.harmonise(skewed_on_one_scanner())
    charts = [block.draw() for block in view(result, "f03").blocks if isinstance(block, Chart)][:2]
    drawn = [median for chart in charts for median in chart.data[1].median]
    order = ["none", "combat", "combat-nonparametric", "standardise", "normal-scores"]
    expected = [np.median(result.evidence[method].values[:150, 3]) for method in order]
    np.testing.assert_allclose(drawn, expected, atol=1e-12)


def test_the_verdict_names_the_method_that_does_better():
    cohort = skewed_on_one_scanner()
    for method in "none", "standardise", "combat":
        verdict = view(api.harmonise(cohort, harmonisation=method)).blocks[0]
        assert '"Per-scanner normal scores" does better here: it leaves 0 different.' in verdict.text
    assert "better" not in view(api.harmonise(cohort, harmonisation="normal-scores")).blocks[0].text


def test_a_method_does_not_win_by_keeping_one_scanner():
    result = api.harmonise(skewed_on_one_scanner(on_second=19), harmonisation="none")
    assert result.better_method() in (None, "standardise")
    table = next(block.frame for block in view(result).blocks if isinstance(block, Table))
    assert table.iloc[-1].tolist() == ["Per-scanner normal scores", "Only one scanner", 281, 19]


def test_the_verdict_says_what_the_better_method_costs():
    cohort = skewed_on_one_scanner()
    cohort = with_columns(cohort, scanner=pd.Categorical(cohort.scanners.mask(np.arange(300) < 9, "small")))
    assert "but leaves out 9 more patients" in view(api.harmonise(cohort)).blocks[0].text


def test_normal_scores_remove_what_remains_on_head_and_neck(shared):
    result = api.harmonise(api.load(shared / "data/cohorts/head_neck_opc_hn1_ct.csv"))
    assert result.differing("standardise") == 38
    assert result.differing("normal-scores") <= 2
