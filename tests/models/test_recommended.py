import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from radiomics_core.base.errors import InputError
from radiomics_core.models.design import Design
from radiomics_core.models.recommended import Recommended
from radiomics_core.targets.binary.target import Binary


def scores_on_new_rows(values, events, known):
    model = Recommended().fit(Design.of(values[:known]), Binary(events[:known]))
    return model.decision_function(values[known:]), events[known:]


def test_finds_a_sparse_signal_among_many_skewed_features():
    rng = np.random.default_rng(0)
    latent = rng.normal(size=(1200, 500))
    events = 2 * latent[:, 0] - 2 * latent[:, 1] + rng.logistic(size=1200) > 0
    scores, outcomes = scores_on_new_rows(np.exp(2 * latent), events, 200)
    assert roc_auc_score(outcomes, scores) > 0.85


def test_finds_a_threshold_that_a_linear_model_misses():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1300, 3))
    scores, outcomes = scores_on_new_rows(values, (values[:, 0] > 0.6) | (values[:, 0] < -1), 300)
    assert roc_auc_score(outcomes, scores) > 0.95


@pytest.mark.parametrize("columns", [1, 2, 6, 20])
def test_clinical_columns_alone_give_nearly_the_true_risks(columns):
    rng = np.random.default_rng(columns)
    values = (rng.random((2400, columns)) < 0.3) * 1.0
    values[:, 1:2] = rng.normal(60, 10, (2400, 1))
    risks = expit(1.5 * values[:, 0] + (values[:, 1:2] - 60).sum(axis=1) / 15 - 1)
    scores, outcomes = scores_on_new_rows(values, rng.random(2400) < risks, 400)
    assert roc_auc_score(outcomes, scores) > roc_auc_score(outcomes, risks[400:]) - 0.03
    assert np.abs(expit(scores) - risks[400:]).mean() < 0.08


def test_beats_the_published_best_single_pipeline(shared):
    folder = shared / "data/benchmark"
    published = pd.read_csv(folder / "published_auc.csv", index_col=0).best_single_config
    aucs = []
    for name in published.index:
        table = pd.read_csv(folder / f"{name}.csv.gz")
        values, events = table.drop(columns=["ID", "Target"]).to_numpy(float), table.Target.to_numpy() == 1
        scores = np.empty(len(events))
        for known, new in StratifiedKFold(10, shuffle=True, random_state=0).split(values, events):
            model = Recommended().fit(Design.of(values[known]), Binary(events[known]))
            scores[new] = model.decision_function(values[new])
        aucs.append(roc_auc_score(events, scores))
    assert np.mean(aucs) > published.mean()


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model.child_offsets_.fill(-1),
        lambda model: model.child_offsets_.fill(1),
        lambda model: model.split_columns_.fill(5),
        lambda model: model.split_columns_.fill(-1),
        lambda model: model.is_root_.fill(False),
        lambda model: setattr(model, "numbers_", model.numbers_[:3]),
    ],
)
def test_damaged_trees_are_refused(damage):
    values = np.random.default_rng(0).normal(size=(50, 5))
    model = Recommended().fit(Design.of(values), Binary(values[:, 0] > 0))
    damage(model)
    with pytest.raises(InputError, match="damaged"):
        model.decision_function(values)
