import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from radiomics_core.solvers import extra_trees


@pytest.mark.parametrize(("columns", "least_to_split"), [(1, 2), (5, 14), (30, 14)])
def test_differs_from_scikit_learn_no_more_than_its_seeds_do(columns, least_to_split):
    rng = np.random.default_rng(columns)
    values = rng.lognormal(size=(400, columns))
    values[:, 1::3] = values[:, 1::3] > 1
    events = values[:200, 0] + values[:200, -1] + rng.logistic(size=200) > 3
    known, new = values[:200], values[200:]
    peers, ours = [], []
    for seed in range(4):
        peer = ExtraTreesClassifier(110, min_samples_split=least_to_split, random_state=seed)
        peers.append(peer.fit(known, events).predict_proba(new)[:, 1])
        nodes = extra_trees.grow(known, events, 110, least_to_split, np.random.default_rng(seed))
        assert nodes.is_root.sum() == 110
        assert nodes.is_sound(columns)
        ours.append(extra_trees.mean_vote(new, nodes))
    between_seeds = np.mean([np.abs(a - b).mean() for i, a in enumerate(peers) for b in peers[:i]])
    assert np.mean([np.abs(a - b).mean() for a in ours for b in peers]) < 1.25 * between_seeds


@pytest.mark.parametrize("columns", [0, 2])
def test_with_nothing_to_split_on_the_vote_is_the_event_rate(columns):
    values = np.ones((20, columns))
    nodes = extra_trees.grow(values, np.arange(20) < 5, 10, 2, np.random.default_rng(0))
    assert nodes.is_sound(columns)
    assert extra_trees.mean_vote(values, nodes) == pytest.approx(0.25)
