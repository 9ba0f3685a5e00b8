"""The LASSO's solver with a loss that it has never seen, against statsmodels."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln
from statsmodels.duration.hazard_regression import PHReg

from radiomics_core.solvers.lasso import cross_validated_path, fit_at_penalty
from tests.solvers.cox_loss import CoxLoss

seeds = st.integers(0, 10_000)


@contextmanager
def new_process(cache):
    """A loss from outside the package must stay out of the product's cache."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NUMBA_CACHE_DIR", str(cache))
            pool.submit(int).result()  # the process starts with its first task
        yield lambda *call: pool.submit(*call).result()


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("kernels")


@pytest.fixture(scope="module")
def run(cache):
    with new_process(cache) as run:
        yield run


def table(seed, rows, columns, resampled=False):
    """With tied events, and events tied with censorings."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    times = np.ceil(5 * rng.exponential(np.exp(values[:, -1] / 3 - values[:, 0])))
    events = rng.random(rows) < 0.7
    values = (values + 5) * 10 ** rng.uniform(-2, 2, columns)
    chosen = np.sort(rng.integers(rows, size=rows)) if resampled else np.arange(rows)
    return values[chosen], CoxLoss(times[chosen], events[chosen]), chosen % 5


def peer(values, loss):
    return PHReg(loss.times, values - values.mean(0), loss.events, ties="efron")


def deviance(values, loss, coefficients):
    tied_events = np.unique(loss.times[loss.events], return_counts=True)[1]
    return -2 * (peer(values, loss).loglike(coefficients) + gammaln(tied_events + 1).sum())


@given(seeds, st.integers(30, 90), st.integers(1, 60), st.booleans())
def test_the_path_meets_the_conditions_that_define_the_cox_lasso(run, seed, rows, columns, resampled):
    values, loss, folds = table(seed, rows, columns, resampled)
    path = run(cross_validated_path, values, loss, folds, 0.05)
    model = peer(values, loss)
    assert not path.coefficients[0].any()
    assert path.coefficients[-1].any()
    for penalty, coefficients in zip(path.lambdas[::9], path.coefficients[::9], strict=True):
        gradient = model.score(coefficients) / values.std(0) / rows / penalty
        assert np.abs(gradient).max() == pytest.approx(1, abs=1e-3)
        assert gradient[coefficients != 0] == pytest.approx(
            np.sign(coefficients[coefficients != 0]), abs=1e-3
        )
    assert path.intercepts + path.coefficients @ values.mean(0) == pytest.approx(0, abs=1e-9)


@given(seeds, st.integers(60, 120), st.integers(1, 6), st.booleans())
def test_next_to_no_penalty_gives_cox_regression(run, seed, rows, columns, resampled):
    values, loss, _ = table(seed, rows, columns, resampled)
    coefficients = run(fit_at_penalty, values, loss, 1e-7)[1]
    expected = peer(values / values.std(0), loss).fit().params
    assert coefficients * values.std(0) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("resampled", [False, True])
def test_the_held_out_deviance_is_the_cross_validated_partial_likelihood(run, resampled):
    values, loss, folds = table(0, 100, 8, resampled)
    path = run(cross_validated_path, values, loss, folds)
    sizes = np.bincount(folds)
    for step in (5, 15, 30):
        added = np.zeros(5)
        for fold in range(5):
            kept = folds != fold
            training = values[kept], CoxLoss(loss.times[kept], loss.events[kept])
            coefficients = run(fit_at_penalty, *training, path.lambdas[step])[1]
            added[fold] = deviance(values, loss, coefficients) - deviance(*training, coefficients)
        mean = added.sum() / 100
        variance = np.average((added / sizes - mean) ** 2, weights=sizes)
        assert path.deviance[step] == pytest.approx(mean, abs=1e-3)
        assert path.deviance_se[step] == pytest.approx(np.sqrt(variance / 4), abs=1e-3)


def test_no_event_gives_no_coefficient(run):
    values, loss, folds = table(0, 30, 3)
    path = run(cross_validated_path, values, loss._replace(events=np.zeros(30, bool)), folds)
    assert path.coefficients.tolist() == [[0, 0, 0]]


def test_a_second_process_compiles_nothing(run, cache):
    def written():
        return {file: file.stat().st_mtime_ns for file in cache.rglob("*.nb?")}

    values, loss, folds = table(0, 40, 3)
    calls = [(cross_validated_path, values, loss, folds), (fit_at_penalty, values, loss, 0.1)]
    first = [run(*call)[1].tolist() for call in calls]
    before = written()
    with new_process(cache) as run_again:
        assert [run_again(*call)[1].tolist() for call in calls] == first
    assert any("_advance" in file.name for file in before)
    assert written() == before
