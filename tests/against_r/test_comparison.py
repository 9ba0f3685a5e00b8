"""R repeats the whole pipeline in each training set: filter, standardise, fill in, screen, fit and cut."""

import pytest

from radiomics_core import api
from tests.against_r.draws import FOLDS, SCREEN_SPLITS, SPLITS
from tests.against_r.files import answers, assert_same, load

R = answers("comparison")
PIPELINE = {"harmonisation": "standardise", "selector": "screen", "screen_splits": SCREEN_SPLITS}


@pytest.fixture(scope="module")
def result():
    return api.compare(load(), models=("logistic", "naive-bayes"), splits=SPLITS, **PIPELINE)


def names(result):
    return [f"{row['model']} {row['predictors']}" for row in result.summary()["models"]]


def logistic_row(predictors, **settings):
    result = api.compare(load(), models=("logistic",), predictors=(predictors,), **PIPELINE, **settings)
    return result.summary()["models"][0]


@pytest.mark.parametrize("name", R["rows"])
def test_held_out_figures(result, name):
    assert_same(result.summary()["models"][names(result).index(name)], R["rows"][name])


def test_corrected_t_tests_with_holm(result):
    ours = {
        f"{names(result)[one.first]} - {names(result)[one.second]}": one.gain._asdict() | dict(one)
        for one in result.differences
    }
    assert list(ours) == list(R["differences"])
    assert_same(ours, R["differences"])


def test_roc_curve_and_selection_frequency(result):
    contender = result.contenders[names(result).index("logistic combined")]
    assert_same(contender.performance.roc, R["roc"])
    assert contender.selection_frequency == R["selection_frequency"]


def test_as_published():
    row = logistic_row("combined", splits=SPLITS, as_published=True)
    assert_same(row["as_published_auc"], R["as_published_auc"])


def test_folds():
    assert_same(logistic_row("combined", folds=FOLDS), R["folds"] | {"pooled_auc": R["pooled_auc"]})


def test_leaving_one_scanner_out():
    assert_same(logistic_row("radiomic", by_scanner=True)["auc_by_scanner"], R["auc_by_scanner"])


def test_selection_measured_on_held_out_folds():
    ours = api.select(load(), model="logistic", outer_folds=FOLDS, **PIPELINE).summary()
    shown = ["held_out_auc", "held_out_interval", "overall_auc", "sensitivity", "specificity"]
    assert_same(ours, {name: R["folds"][name] for name in shown})


def test_frozen_model_is_calibrated_and_cut_on_held_out_scores():
    fit = api.fit(load(), model="naive-bayes", outer_folds=FOLDS, **PIPELINE)
    assert_same(fit.summary() | {"calibration": fit.model.calibration}, R["frozen_bayes"], rtol=1e-6)
