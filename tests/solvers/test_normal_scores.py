import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from radiomics_core.solvers.normal_scores import Knots


@given(st.integers(0, 10_000), st.integers(1, 120))
def test_knots_are_applied_as_numpy_interpolates(seed, rows):
    rng = np.random.default_rng(seed)
    values = np.column_stack([rng.lognormal(0, 3, rows), rng.poisson(1, rows), np.full(rows, 0.1)])
    values[1:][rng.random((rows - 1, 3)) < 0.2] = np.nan
    knots, new = Knots.of(values), np.vstack([values, rng.normal(0, 5, (20, 3))])
    expected = [np.interp(column, at, scores) for column, at, scores in zip(new.T, *knots, strict=True)]
    np.testing.assert_allclose(knots.apply(new), np.transpose(expected), atol=1e-12)
    assert (np.diff(knots.scores) >= 0).all()


def test_they_come_close_to_exact_normal_scores_and_hold_no_value():
    values = np.random.default_rng(0).lognormal(0, 2, (200, 1))
    exact = stats.norm.ppf((stats.rankdata(values) - 0.5) / 200)
    assert np.corrcoef(Knots.of(values).apply(values)[:, 0], exact)[0, 1] > 0.98
    for rows in 5, 12, 200:
        at = np.unique(Knots.of(values[:rows]).at)
        assert len(at) <= rows // 5
        assert not np.isin(at, values).any()
