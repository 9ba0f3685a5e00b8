"""What every classifier promises."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.targets.binary.target import Binary

# These three are slow under a search, and have the same tests in test_lasso_and_tree_models.py.
pytestmark = pytest.mark.parametrize(
    "name", sorted(MODELS.labels.keys() - {"lasso", "random-forest", "recommended"})
)


def cohort(rows=120, columns=6, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    events = values[:, 0] + rng.normal(size=rows) > 0.3
    events[:2] = True, False
    return values, events


def individuals(model, count, columns):
    rng = np.random.default_rng(1)
    low, high = np.reshape(list(model.tuning_ranges.values()), (-1, 2)).T
    return rng.random((count, columns)) < 0.6, rng.uniform(low, high, (count, len(low)))


def awkward_cohorts():
    values, events = cohort(40, 3)
    yield np.column_stack([values, np.full(40, 0.1), values[:, 0]]), events
    yield np.full((40, 2), 7e13), events
    yield np.column_stack([events, values]), events
    yield values, np.arange(40) == 3
    yield np.vstack([values[:39], [1e13, 0, 0]]), events
    yield np.zeros((40, 1)) + (np.arange(40) == 5)[:, None], events
    yield cohort(12, 60)
    yield cohort(2, 3)


def test_a_restored_model_scores_each_patient_alone_as_in_a_batch(name):
    values, events = cohort(columns=21)
    model = MODELS[name]().fit(Design.of(values), Binary(events))
    restored = MODELS[name]().restore(json.loads(json.dumps(model.state(), allow_nan=False)))
    scores = model.decision_function(values)
    assert [restored.decision_function(row[None])[0] for row in values] == scores.tolist()
    assert np.array_equal(restored.decision_function(np.asfortranarray(values)), scores)
    assert restored.decision_function(values[:0]).shape == (0,)
    assert restored.warnings() == model.warnings()
    assert roc_auc_score(events, scores) >= roc_auc_score(events, values[:, 0])


def test_units_do_not_matter(name):
    values, events = cohort()
    raw = (values + 30) * 10.0 ** np.array([-9, -3, 0, 3, 9, 13])
    scores = [MODELS[name]().fit(Design.of(v), Binary(events)).decision_function(v) for v in (values, raw)]
    np.testing.assert_allclose(*scores, atol=1e-5)


def test_a_column_that_was_constant_in_training_is_ignored(name):
    values, events = cohort()
    values[:, 2] = 0.1
    model = MODELS[name]().fit(Design.of(values), Binary(events))
    changed = values + 1e6 * (np.arange(6) == 2)
    assert np.array_equal(model.decision_function(changed), model.decision_function(values))


@pytest.mark.parametrize("searched", [False, True])
def test_awkward_cohorts_get_finite_answers(name, searched):
    for values, events in awkward_cohorts():
        design = Design.of(values)
        model = MODELS[name](searched=searched).fit(design, Binary(events))
        json.dumps(model.state(), allow_nan=False)
        scores = model.decision_function(values)
        assert np.isfinite(scores).all()
        assert roc_auc_score(events, scores) >= 0.5
        assert np.isfinite(model.unseen_scores(design, Binary(events))).all()
        scorer = model.subset_scorer(
            design, Binary(events), design.folds(Binary(events), 5, np.random.default_rng(0))
        )
        fitness = scorer(*individuals(model, 6, values.shape[1]))
        assert ((fitness >= 0) & (fitness <= 1)).all()


def test_fitness_is_one_half_without_information(name):
    values, events = cohort()
    values[:, 1] = 3.0
    model, folds = MODELS[name](searched=True), np.arange(120) % 5
    everything, untuned = np.ones((1, 6), bool), np.empty((1, 0))
    design = Design.of(values)
    assert model.subset_scorer(design, Binary(events), folds)(~everything, untuned) == 0.5
    assert model.subset_scorer(design, Binary(events), folds)(np.arange(6)[None] == 1, untuned) == 0.5
    assert model.subset_scorer(design, Binary(events), folds * 0)(everything, untuned) == 0.5
    assert model.subset_scorer(design, Binary(events), events * 3)(everything, untuned) == 0.5
    no_pairs = replace(design, scanner=events.astype(np.int64))
    assert model.subset_scorer(no_pairs, Binary(events), folds)(everything, untuned) == 0.5


def test_the_scorer_scores_the_model_that_is_then_fitted(name):
    """Each fold holds the same rows, so scaling once and scaling in every fold are the same."""
    values, _ = cohort(30)
    values, rng = np.tile(values, (4, 1)), np.random.default_rng(2)
    events = values[:, 0] + rng.normal(size=120) > 0
    design, folds = Design.of(values, rng.integers(0, 3, 120)), np.repeat([0, 1, 3, 4], 30)
    model = MODELS[name](seed=3, searched=True)
    chosen = individuals(model, 8, 6)
    refitted = Model.subset_scorer(model, design, Binary(events), folds)(*chosen)
    np.testing.assert_allclose(
        model.subset_scorer(design, Binary(events), folds)(*chosen), refitted, atol=0.005
    )


def test_a_patients_own_outcome_never_reaches_their_held_out_score(name):
    values, events = cohort()
    design, folds = Design.of(values), np.arange(120) % 5
    model = MODELS[name](searched=True)
    chosen = individuals(model, 4, 6)
    first, second = (
        model.subset_scorer(design, Binary(outcome), folds).held_out_scores(*chosen)[:, :120][:, folds == 2]
        for outcome in (events, events ^ (folds == 2))
    )
    assert np.array_equal(first, second)


def test_fitness_does_not_depend_on_batches_threads_or_pickling(name):
    values, events = cohort()
    model = MODELS[name](searched=True)
    scorer = model.subset_scorer(Design.of(values), Binary(events), np.arange(120) % 5)
    columns, tuning = individuals(model, 24, 6)
    together = scorer(columns, tuning)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(scorer, columns[:, None], tuning[:, None]))
    assert np.array_equal(np.concatenate(alone), together)
    copy = pickle.loads(pickle.dumps(scorer))
    copy.batch = 5
    assert np.array_equal(copy(columns, tuning), together)


def test_unseen_scores_equal_those_of_separate_fits(name):
    """Logistic regression takes its fitted scores, and the Rad-score comes close to leaving each patient out."""
    values, events = cohort()
    design, target = Design.of(values), Binary(events)
    folds, expected = design.folds(target, 5, random_stream(4, "inner folds")), np.empty(120)
    folds = np.arange(120) if name == "rad-score" else folds
    for fold in np.unique(folds):
        known = (folds != fold) | (name == "logistic")
        refitted = MODELS[name](seed=4).fit(Design.of(values[known]), Binary(events[known]))
        expected[folds == fold] = refitted.decision_function(values[folds == fold])
    model = MODELS[name](seed=4).fit(design, target)
    error, fitted = model.unseen_scores(design, target) - expected, model.decision_function(values) - expected
    if name == "rad-score":
        assert abs(error @ target.residuals()) < 0.3 * (fitted @ target.residuals())
    else:
        np.testing.assert_allclose(error, 0, atol=1e-7)
