import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.catalogue import ANALYSES, view_of
from radiomics_core.models import MODELS
from radiomics_core.running.progress import Progress
from radiomics_core.selection import SELECTORS
from radiomics_core.views.blocks import Chart
from tests.made_up import QUICK, make_cohort, quick_result, with_columns, with_roles

ALL_MODELS = tuple(MODELS.labels)


def assert_all_defined(result):
    json.dumps(result.summary(), allow_nan=False)
    for block in view_of(result).blocks:
        if isinstance(block, Chart):
            assert block.draw().data


@pytest.mark.parametrize("name", QUICK)
class TestEveryAnalysis:
    def test_workers_and_the_order_of_rows_and_columns_change_nothing(self, name):
        cohort = make_cohort()
        mixed = replace(cohort, table=cohort.table.sample(frac=1, random_state=0).reset_index(drop=True))
        mixed = with_roles(mixed, radiomic=cohort.roles.radiomic[::-1], clinical=cohort.roles.clinical[::-1])
        assert (
            quick_result(name, mixed, Progress(2)).summary()
            == quick_result(name, cohort, Progress(1)).summary()
        )

    def test_result_survives_storage(self, name):
        result = quick_result(name, make_cohort())
        loaded = ANALYSES[name].load(result.model_dump_json())
        assert loaded.summary() == result.summary()
        assert_all_defined(loaded)

    def test_partial_results_can_be_drawn_and_progress_adds_up(self, name):
        class Watching(Progress):
            def show(self, partial_result):
                assert view_of(partial_result()).blocks

        progress = Watching()
        quick_result(name, make_cohort(), progress)
        assert progress.fraction == pytest.approx(
            0 if name in ("harmonise", "screen", "baseline") else 1, abs=0.1
        )


@pytest.mark.parametrize("name", ["select", "selectors", "lasso", "compare", "outcomes"])
def test_long_analyses_can_be_cancelled_estimated_and_made_smaller(name):
    cancelled = Progress()
    cancelled.cancelled.set()
    with pytest.raises(Cancelled):
        quick_result(name, make_cohort(), cancelled)
    analysis, cohort = ANALYSES[name], make_cohort()
    settings = analysis.settings()
    assert analysis.estimate_seconds(cohort, settings, 1) > 0
    assert analysis.code.smaller(settings, 0.1) != settings


@pytest.mark.parametrize("selector", SELECTORS.labels)
def test_any_selector_works_with_any_model(selector):
    cohort = make_cohort(60, 3, effect=2.5)
    search = {"population": 4, "generations": 2, "search_folds": 2}
    result = api.compare(
        cohort, models=ALL_MODELS, selector=selector, predictors=("radiomic",), splits=2, **search
    )
    assert min(row["held_out_auc"] for row in result.summary()["models"]) > 0.8


def few_events():
    return with_columns(make_cohort(40), event=pd.Categorical(["yes"] * 4 + ["no"] * 36))


def duplicate_columns():
    cohort = make_cohort(60)
    return with_columns(cohort, f02=cohort.table.f00, age=cohort.table.volume)


@pytest.mark.parametrize(
    "cohort",
    {
        "few events": few_events(),
        "separation": make_cohort(60, effect=100),
        "more features than patients": make_cohort(30, 200),
        "duplicate columns": duplicate_columns(),
        "constant clinical variables": with_columns(
            make_cohort(60), age=1.0, stage=pd.Categorical(["I"] * 60)
        ),
        "no clinical variables": with_roles(make_cohort(60), clinical=(), volume=None, scanner=None),
        "no features": with_roles(make_cohort(60), radiomic=()),
    }.items(),
    ids=lambda item: item[0],
)
def test_awkward_cohorts_give_defined_figures(cohort):
    assert_all_defined(api.compare(cohort[1], models=ALL_MODELS, folds=5, as_published=True))
    assert_all_defined(api.lasso(cohort[1], bootstraps=10))
    for selector in "csa", "forward", "backward", "screen":
        assert_all_defined(api.select(cohort[1], selector=selector, population=6, generations=2, shuffles=2))


def test_folds_without_an_event_are_counted():
    assert any("so they have no AUC" in note for note in api.compare(few_events(), folds=10).notes)


def test_separation_is_reported():
    row = api.compare(make_cohort(60, effect=100), models=("logistic",), splits=3).summary()["models"][-1]
    assert row["held_out_auc"] == 1
    assert "separat" in row["warnings"][0]


def test_when_no_feature_survives_the_model_is_the_baseline_and_says_how_often():
    result = api.compare(make_cohort(effect=0), models=("logistic",), min_auc=0.9, splits=4)
    rows = {row["predictors"]: row for row in result.summary()["models"]}
    assert rows["radiomic"]["held_out_auc"] == 0.5
    assert rows["combined"]["held_out_auc"] == rows["clinical+volume"]["held_out_auc"]
    assert rows["combined"]["warnings"][0].startswith("In 4 of 4 splits: No radiomic feature")


def test_lasso_that_keeps_only_the_intercept():
    cohort = make_cohort(effect=0)
    summary = api.lasso(cohort, bootstraps=5, one_se=True).summary()
    rate = (cohort.table.event == "yes").mean()
    assert (summary["coefficients"], summary["apparent_auc"]) == ({}, 0.5)
    assert summary["intercept"] == pytest.approx(np.log(rate / (1 - rate)))


def test_sets_without_columns_of_their_own_are_left_out_with_a_note():
    result = api.compare(with_roles(make_cohort(), clinical=(), volume="f05"), models=("logistic",), splits=2)
    assert [row.predictors for row in result.contenders] == ["scanner", "volume", "radiomic"]
    assert result.contrast == ("radiomic", "volume")
    assert "Clinical, Clinical + volume, Combined" in result.notes[-1]


def test_leaving_one_scanner_out_never_pools_scores():
    row = api.compare(make_cohort(rates=(0.3, 0.5, 0.7)), by_scanner=True).summary()["models"][-1]
    assert list(row["auc_by_scanner"]) == ["s0", "s1", "s2"]
    assert row["held_out_auc"] == pytest.approx(np.mean(list(row["auc_by_scanner"].values())))
    assert "pooled_auc" not in row


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: with_roles(c, outcome=None), "needs an outcome"),
        (
            lambda c: with_columns(c, event=pd.Categorical(["yes"] * 2 + ["no"] * 118)),
            "Too few patients: 2 have",
        ),
        (lambda c: with_columns(c, scanner=c.table.event), "cannot be told apart"),
        (lambda c: with_columns(c, scanner=c.ids.astype("category")), "No scanner has the 8 patients"),
        (lambda c: with_roles(c, radiomic=(), clinical=(), volume=None, scanner=None), "no columns"),
    ],
)
def test_impossible_cohorts_get_a_message_that_names_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        api.compare(change(make_cohort()))
