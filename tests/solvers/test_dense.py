import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from radiomics_core.solvers.auc import grouped_auc
from radiomics_core.solvers.dense import LOST_PIVOT, combine, factorise, project, sigmoid, solve

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 11), st.integers(12, 70))
def test_the_algebra_equals_numpy(seed, size, count):
    rng = np.random.default_rng(seed)
    x, weights, vector = rng.normal(size=(size, count)), rng.random(count), rng.normal(size=size)
    short, long = np.empty(size), np.empty(count)
    project(x, weights, short)
    np.testing.assert_allclose(short, x @ weights, atol=1e-12)
    combine(vector, x, long)
    np.testing.assert_allclose(long, vector @ x, atol=1e-12)
    solve(factorise(x, weights, 2.0, LOST_PIVOT), vector, short)
    matrix = x * weights @ x.T + np.diag(2.0 * (np.arange(size) > 0))
    np.testing.assert_allclose(matrix @ short, vector, atol=1e-10)


def test_the_sigmoid_is_accurate_far_into_both_tails():
    points = np.r_[np.linspace(-690, 690, 2001), np.linspace(-3, 3, 601)]
    np.testing.assert_allclose(list(map(sigmoid, points)), expit(points), rtol=1e-12)
    assert 0 <= sigmoid(-np.inf) < 1e-300
    assert sigmoid(np.inf) == 1


@given(seeds)
def test_grouped_auc_weighs_each_group_by_its_pairs(seed):
    rng = np.random.default_rng(seed)
    scores, events, groups = rng.normal(size=150).round(1), rng.random(150) < 0.4, rng.integers(0, 3, 150)
    members = [groups == group for group in range(3)]
    aucs = [roc_auc_score(events[rows], scores[rows]) for rows in members]
    pairs = [events[rows].sum() * (~events[rows]).sum() for rows in members]
    np.testing.assert_allclose(grouped_auc(scores, events, groups), np.average(aucs, weights=pairs))
    assert np.isnan(grouped_auc(scores, events, events.astype(np.int64)))
