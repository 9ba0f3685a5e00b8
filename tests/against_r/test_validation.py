import numpy as np
import pandas as pd
import pytest

from radiomics_core import api
from radiomics_core.pipeline.frozen.explaining import nomogram
from radiomics_core.targets.binary.discrimination import auc_with_interval
from tests.against_r.files import COHORT, answers, assert_same, load, patients

R = answers("validation")
FEATURES = ("f01", "f04", "gappy")
TERMS = [
    {"variable": "volume", "coefficient": 0.04},
    {"variable": "sex", "level": "male", "coefficient": 0.3},
]


@pytest.fixture(scope="module")
def cohort():
    return load(pd.read_csv(COHORT), FEATURES, external={"set": "external"})


def fit(cohort, predictors, **settings):
    pipeline = {"harmonisation": "standardise", "selector": "none", "model": "logistic"}
    return api.fit(cohort, predictors=predictors, **pipeline, **settings)


@pytest.fixture(scope="module")
def models(cohort):
    fitted = {name: fit(cohort, name).model for name in R["fits"]}
    return fitted | {"formula": api.formula("formula", -1.2, TERMS, cutoff=0.4)}


@pytest.fixture(scope="module")
def result(cohort, models):
    return api.validate(list(models.values()), cohort)


@pytest.mark.parametrize("name", R["fits"])
def test_logistic_coefficients_and_wald_intervals_equal_glm(cohort, name):
    ours, theirs = fit(cohort, name), R["fits"][name]
    assert_same(ours.summary()["coefficients"], theirs["coefficients"], rtol=1e-6)
    intervals = dict(zip(ours.summary()["coefficients"], ours.intervals, strict=True))
    assert_same(intervals, theirs["intervals"], rtol=1e-6)


@pytest.mark.parametrize("name", R["fits"])
def test_cutoffs_equal_proc(cohort, name):
    assert_same(fit(cohort, name, cutoff="youden").model.cutoff, R["fits"][name]["youden"])
    sensitive = fit(cohort, name, cutoff="sensitivity", sensitivity=0.9)
    assert_same(sensitive.model.cutoff, R["fits"][name]["sensitive"])


@pytest.mark.parametrize("name", R["appraisals"])
def test_auc_calibration_rates_and_net_benefit(result, models, name):
    assert_same(result.summary()["models"][list(models).index(name)], R["appraisals"][name], rtol=1e-6)


def test_the_same_with_the_new_scanner_registered(result):
    assert_same(result.summary()["registered"], R["registered"], rtol=1e-6)


def test_delong_tests_with_holm(result):
    assert_same(pd.DataFrame(result.summary()["differences"]), R["differences"])


def test_subgroups_and_roc_curve_with_tied_risks(result):
    formula = result.models[-1]
    assert_same({group.name: group.auc[:3] for group in formula.subgroups}, R["subgroups"])
    assert_same(formula.frozen.roc, R["tied_roc"])


def test_calibration_plot(result):
    calibration = result.models[0].frozen.calibration
    assert_same(calibration.groups, R["calibration_groups"], rtol=1e-6)
    assert_same(calibration.curve, R["calibration_curve"], rtol=1e-6)


def test_recalibration(cohort, models):
    (validated,) = api.validate(models["combined"], cohort, register_scanners=True).models
    assert_same(
        dict(validated.updated) | {"brier": validated.recalibrated_brier}, R["recalibrated"], rtol=1e-6
    )


def test_predicted_risks(models):
    others = load(patients("external"), FEATURES)
    assert_same(api.predict(api.register(models["combined"], others), others).risks, R["risks"], rtol=1e-6)


def test_nomogram_equals_rms():
    result = fit(load(clinical=("sex", "stage")), "clinical+volume")
    chart = nomogram(result.equation, result.model.inputs, "A")
    assert_same({scale.name: scale.points for scale in chart.scales}, R["nomogram"], rtol=1e-6)


def test_shift_between_the_cohorts(result):
    assert_same({row.name: row.p_value for row in result.characteristics}, R["shift"])


def test_interval_of_a_perfect_auc():
    scores = np.arange(15.0)
    assert_same(auc_with_interval(scores, scores >= 9)[:3], [1, R["lowest_behind_perfect"], 1])
