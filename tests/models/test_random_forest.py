import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from radiomics_core.base.errors import InputError
from radiomics_core.models.design import Design
from radiomics_core.models.random_forest import RandomForest
from radiomics_core.targets.binary.target import Binary


def table(seed, rows, columns):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    values[:, 1::3] = values[:, 1::3] > 0.5
    return values, values[:, 0] + values[:, -1] + rng.logistic(size=rows) > 1.5


@pytest.mark.parametrize("columns", [1, 5, 30])
def test_differs_from_scikit_learn_no_more_than_its_seeds_do(columns):
    values, events = table(columns, 500, columns)
    known, new = slice(250), values[250:]
    peers, ours = [], []
    for seed in range(4):
        peer = RandomForestClassifier(max_depth=3, class_weight="balanced_subsample", random_state=seed)
        peers.append(peer.fit(values[known], events[known]).predict_proba(new)[:, 1])
        ours.append(
            RandomForest(seed).fit(Design.of(values[known]), Binary(events[known])).decision_function(new)
        )
    between_seeds = np.mean([np.abs(a - b).mean() for i, a in enumerate(peers) for b in peers[:i]])
    assert np.mean([np.abs(a - b).mean() for a in ours for b in peers]) < 1.25 * between_seeds


def test_constant_columns_give_an_even_vote():
    design, events = Design.of(np.ones((40, 3))), np.arange(40) < 15
    assert RandomForest().fit(design, Binary(events)).decision_function(design.values) == pytest.approx(0.5)


def test_the_only_varying_column_is_always_found():
    events = np.arange(40) < 15
    design = Design.of(np.column_stack([np.zeros((40, 20)), events]))
    assert np.array_equal(RandomForest().fit(design, Binary(events)).decision_function(design.values), events)


def test_out_of_bag_scores_find_real_signal():
    values, events = table(0, 400, 5)
    design = Design.of(values)
    assert (
        roc_auc_score(
            events, RandomForest().fit(design, Binary(events)).unseen_scores(design, Binary(events))
        )
        > 0.7
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model.columns_.fill(5),
        lambda model: model.columns_.fill(-1),
        lambda model: setattr(model, "leaves_", model.leaves_[:, :3]),
        lambda model: setattr(model, "thresholds_", model.thresholds_[:3]),
    ],
)
def test_damaged_trees_are_refused(damage):
    values, events = table(0, 50, 5)
    model = RandomForest().fit(Design.of(values), Binary(events))
    damage(model)
    with pytest.raises(InputError, match="damaged"):
        model.decision_function(values)
