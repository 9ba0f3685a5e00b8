import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from radiomics_core.solvers import forest


def gini(votes, weights):
    return np.sum(weights * votes * (1 - votes))


@given(st.integers(0, 10_000), st.integers(30, 300), st.integers(1, 6), st.sampled_from([2, 8, 4096]))
def test_a_split_is_as_good_as_scikit_learns(seed, rows, columns, levels):
    rng = np.random.default_rng(seed)
    values = rng.integers(levels, size=(rows, columns)).astype(float)
    events = values[:, 0] / levels + rng.normal(size=rows) > 0.6
    bags = forest.draw_bags(np.arange(rows), 1, seed)
    weights = bags[0] / np.bincount(events, bags[0])[events * 1]
    x = values.T.copy()

    ours = forest.votes(values, *forest.grow(x, x.argsort(), events, bags, 1, columns, seed))[:, 0]

    peer = DecisionTreeClassifier(max_depth=1).fit(values, events, weights).predict_proba(values)[:, 1]
    assert gini(ours, weights) == pytest.approx(gini(peer, weights))


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_that_tries_every_column_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(600, 3))
    events = values.sum(axis=1) + 2 * rng.normal(size=600) > 1
    bags = forest.draw_bags(np.arange(600), 1, seed)
    weights = bags[0] / np.bincount(events, bags[0])[events * 1]
    x = values.T.copy()

    ours = forest.votes(values, *forest.grow(x, x.argsort(), events, bags, 3, 3, seed))[:, 0]

    peer = DecisionTreeClassifier(max_depth=3, random_state=0).fit(values, events, weights)
    # Equally good cuts on different columns may part a few rows differently.
    assert np.isclose(ours, peer.predict_proba(values)[:, 1]).mean() > 0.98


def test_neighbouring_floats_are_parted():
    values = np.array([[1 + 2.0**-52], [1 + 2.0**-51]])
    x = values.T.copy()
    trees = forest.grow(x, x.argsort(), np.array([False, True]), np.ones((1, 2), np.int64), 3, 1, 0)
    assert forest.votes(values, *trees)[:, 0].tolist() == [0, 1]


def test_bags_are_bootstrap_samples_that_keep_copies_together():
    bags = forest.draw_bags(np.repeat(np.arange(100), 2), 2000, 7)
    assert np.array_equal(bags[:, ::2], bags[:, 1::2])
    assert (bags.sum(axis=1) == 200).all()
    assert (bags == 0).mean(axis=0) == pytest.approx(0.99**100, abs=0.04)
