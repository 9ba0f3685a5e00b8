"""The three answers, and the contrast with a model's own baseline."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from benchmarks.validation import TRUTHS, answers, on_halves
from radiomics_core import api
from radiomics_core.pipeline.frozen.file import from_text, to_text
from tests.made_up import make_cohort, with_columns, with_roles


@pytest.mark.parametrize(
    "name", ["Correct, AUC 0.80", "Correct, AUC 0.65", "The same, developed on 40 events"]
)
def test_a_correct_model_holds_on_200_events(name):
    found = answers(TRUTHS[name], 200, 100)
    assert found["holds"] >= 80
    assert found["does-not-hold"] <= 3


@pytest.mark.parametrize("events", [15, 60, 300])
@pytest.mark.parametrize(
    "name", ["Slope 0.45, AUC 0.65", "Log-odds 0.5 too high, AUC 0.75", "AUC falls from 0.80 to 0.65"]
)
def test_a_model_that_is_off_seldom_holds(name, events):
    assert answers(TRUTHS[name], events, 40)["holds"] <= 4


def test_halves_of_a_real_external_cohort_do_not_say_that_it_holds(shared):
    assert on_halves("logistic", 10)[1]["holds"] == 0


@pytest.mark.parametrize(
    ("patients", "intercept", "coefficient", "verdict", "words"),
    [
        (1500, -1, 1, "holds", "Paper holds"),
        (40, -1, 1, "inconclusive", "Too few patients to tell"),
        (1500, -1.4, 2.2, "does-not-hold", "does not hold: its risks are too extreme"),
        (1500, -0.8, 0.4, "does-not-hold", "does not hold: its risks are too timid"),
        (1500, -2, 1, "does-not-hold", "does not hold: its risks are too low"),
        (1500, 0, 1, "does-not-hold", "does not hold: its risks are too high"),
        (1500, -1, -1, "does-not-hold", "does not hold: its AUC is below the 0.55"),
        (1500, -1, 0, "does-not-hold", "does not hold: its AUC is below the 0.55"),
    ],
)
def test_the_sentence_and_the_key_give_one_answer(patients, intercept, coefficient, verdict, words):
    rng = np.random.default_rng(0)
    x = rng.normal(size=patients)
    event = pd.Categorical(np.where(rng.random(patients) < expit(x - 1), "yes", "no"))
    model = api.formula("Paper", intercept, [{"variable": "f00", "coefficient": coefficient}])
    result = api.validate(model, with_columns(make_cohort(patients, 2), f00=x, event=event))
    assert result.summary()["verdict"] == verdict
    assert words in api.view_of(result).blocks[0].text


@pytest.fixture(scope="module")
def cohorts():
    """Development and other patients. Age and the features tell the outcome; stage and volume do not."""
    cohort = make_cohort(700, 4)
    cohort = with_columns(cohort, age=cohort.table.age + 8 * (cohort.table.event == "yes"))
    return [
        replace(cohort, table=part.reset_index(drop=True))
        for part in (cohort.table[:300], cohort.table[300:])
    ]


@pytest.fixture(scope="module")
def model(cohorts):
    return from_text(to_text(api.fit(cohorts[0], model="logistic", outer_folds=2).model))


@pytest.mark.parametrize("kind", ["logistic", "naive-bayes", "lasso"])
def test_the_baseline_is_the_same_pipeline_and_its_contrast_is_not_adjusted(cohorts, kind):
    development, others = cohorts
    combined, plain, clinical = (
        api.fit(development, model=kind, predictors=predictors, outer_folds=2).model
        for predictors in ("combined", "clinical+volume", "clinical")
    )
    assert plain.baseline is None
    alone = api.validate([combined, plain], others).summary()["differences"][0]
    result = api.validate([combined, plain, clinical], others)
    gain = result.summary()["baseline_gain"]
    for key in "value", "low", "high", "p_value":
        assert gain[key] == pytest.approx(alone[key], rel=1e-6, abs=0)
    risks = api.predict(plain, others).risks
    assert gain["baseline_auc"] == pytest.approx(roc_auc_score(others.table.event == "yes", risks))
    assert (gain["verdict"], gain["baseline"]) == ("adds", "clinical+volume")
    assert "beats its own baseline" in api.view_of(result).blocks[1].text


def test_features_that_tell_nothing_there_do_not_beat_the_baseline(model, cohorts):
    others = cohorts[1]
    shuffled = others.table.groupby("scanner")[["f00", "f01"]].transform(np.random.default_rng(0).permutation)
    assert (
        api.validate(model, with_columns(others, **shuffled)).summary()["baseline_gain"]["verdict"]
        == "no-useful-gain"
    )
    few = replace(others, table=others.table[:12])
    assert api.validate(model, few).summary()["baseline_gain"]["verdict"] == "inconclusive"


def test_a_models_own_patients_give_no_verdict(model, cohorts):
    summary = api.validate(model, cohorts[0]).summary()
    assert summary["verdict"] is summary["baseline_gain"]["verdict"] is None


@pytest.mark.parametrize(
    ("roles", "predictors", "baseline"),
    [
        ({"clinical": ()}, "combined", "volume"),
        ({"volume": None}, "combined", "clinical"),
        ({"clinical": (), "volume": None}, "combined", None),
        ({"radiomic": ()}, "combined", None),
        ({}, "radiomic", None),
    ],
)
def test_the_baseline_is_what_the_cohort_has(cohorts, roles, predictors, baseline):
    model = api.fit(with_roles(cohorts[0], **roles), predictors=predictors, outer_folds=2).model
    assert (model.baseline and model.baseline.pipeline.recipe["predictors"]) == baseline


def test_the_baseline_survives_registering_and_recalibrating(model, cohorts):
    others = with_columns(cohorts[1], scanner=cohorts[1].table.scanner.cat.rename_categories(["a", "b"]))
    (validated,) = api.validate(model, others, register_scanners=True).models
    for later in api.register(model, others), validated.kept, validated.updated:
        assert api.validate(later, others).models[0].baseline.gain == pytest.approx(validated.baseline.gain)


def test_what_only_the_baseline_needs_costs_the_model_nothing(cohorts):
    """The features hold all that stage says, so only the baseline has a use for it."""

    def staged(cohort):
        f00 = cohort.table.groupby("scanner").f00.rank(pct=True)
        return with_columns(cohort, stage=pd.Categorical(np.where(f00 > 0.5, "II", "I")))

    development, others = map(staged, cohorts)
    model = api.fit(development, model="lasso", one_se=True, outer_folds=2).model
    assert "stage" in {item.name for item in model.baseline.inputs} - {item.name for item in model.inputs}
    whole = api.validate(model, others)

    lacking = api.load_for(model, others.table.drop(columns="stage"), id="id")
    result = api.validate(model, lacking)
    assert result.summary()["baseline_gain"] is None
    assert "not compared with its baseline" in " ".join(result.notes)
    np.testing.assert_allclose(result.table().risk, whole.table().risk)
    np.testing.assert_allclose(api.predict(model, lacking).risks, whole.table().risk)

    result = api.validate(model, with_columns(others, stage=pd.Categorical(["IX", *others.table.stage[1:]])))
    assert (result.population.rows, result.models[0].baseline.rows) == (400, 399)
