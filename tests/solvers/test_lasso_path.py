import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from radiomics_core.solvers import lasso
from radiomics_core.solvers.lasso import cross_validated_path
from radiomics_core.solvers.lasso_logistic import LogisticLoss

seeds = st.integers(0, 10_000)


def table(seed, rows, columns):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    signal = values[:, 0] - values[:, -1] / 2 + rng.logistic(size=rows)
    units = 10 ** rng.uniform(-4, 8, columns)
    return (values + 5) * units, signal > np.quantile(signal, 0.6), np.arange(rows) % 10


def logistic_path(values, events, *others, **options):
    return cross_validated_path(values, LogisticLoss(events), *others, **options)


def assert_optimal(path, values, events):
    """The conditions that define the LASSO's solution, at every lambda."""
    residuals = events[:, None] - expit(path.intercepts + values @ path.coefficients.T)
    varying = np.ptp(values, axis=0) > 0
    kept, coefficients = values[:, varying], path.coefficients[:, varying].T
    gradient = ((kept - kept.mean(0)) / kept.std(0)).T @ residuals / len(events) / path.lambdas
    assert np.abs(residuals.mean(0) / path.lambdas).max() < 1e-3
    assert np.abs(gradient).max() < 1.001
    assert np.abs(gradient - np.sign(coefficients))[coefficients != 0].max(initial=0) < 1e-3
    assert not path.coefficients[:, ~varying].any()
    assert np.isfinite([path.deviance, path.deviance_se]).all()


def test_matches_cv_glmnet(shared):
    reference = json.loads((shared / "reference/values.json").read_text())["lasso"]
    cohort = pd.read_csv(shared / "data/cohorts/head_neck_opc_hn1_ct.csv")
    cohort = cohort[cohort.death_3y.notna() & (cohort.split == "development")]
    features = cohort.filter(regex=r"\.original$")
    events = cohort.death_3y.to_numpy() == 1

    path = logistic_path(features.to_numpy(float), events, np.arange(len(events)) % 10, 0.01)

    assert path.lambdas == pytest.approx(reference["lambda"])
    assert path.deviance == pytest.approx(reference["deviance"], abs=1e-3)
    assert path.deviance_se == pytest.approx(reference["deviance_se"], abs=1e-3)
    assert path.lambdas[path.best_index] == pytest.approx(reference["lambda_min"])
    assert path.lambdas[path.one_se_index] == pytest.approx(reference["lambda_1se"])
    terms = pd.Series(path.coefficients[path.best_index], features.columns)
    found = {"(Intercept)": path.intercepts[path.best_index], **terms[terms != 0]}
    assert found == pytest.approx(reference["coefficients"], rel=2e-3)


@given(seeds, st.integers(60, 150), st.integers(1, 12), st.integers(1, 20))
def test_coefficients_match_scikit_learn(seed, rows, columns, step):
    values, events, folds = table(seed, rows, columns)
    path = logistic_path(values, events, folds)
    step = min(step, len(path.lambdas) - 1)
    # liblinear penalises the intercept, but next to nothing at this scaling.
    peer = LogisticRegression(
        C=1 / (rows * path.lambdas[step]),
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=1e3,
        tol=1e-8,
        max_iter=1000,
        random_state=0,
    ).fit((values - values.mean(0)) / values.std(0), events)
    assert path.coefficients[step] * values.std(0) == pytest.approx(peer.coef_[0], abs=2e-3)


@given(seeds, st.integers(4, 80), st.integers(1, 120), st.booleans(), st.booleans())
def test_every_solution_is_optimal_on_awkward_tables(seed, rows, columns, resampled, coarse):
    values, events, folds = table(seed, rows, columns)
    if coarse:
        values = (values > np.quantile(values, 0.8, axis=0)) * 1.0
    duplicates = np.column_stack([values[:, 0], -3 * values[:, 0], values[:, 0] + values[:, -1]])
    values = np.column_stack([values, duplicates, np.full(rows, 0.1), np.arange(rows) == 0])
    chosen = np.repeat(np.arange(rows), np.random.default_rng(seed).integers(1, 4, rows) if resampled else 1)
    path = logistic_path(values[chosen], events[chosen], folds[chosen])
    assert_optimal(path, values[chosen], events[chosen])


def test_a_coefficient_that_lands_exactly_on_zero_leaves_the_model():
    rng = np.random.default_rng(321)
    values, events, folds = table(321, rng.integers(4, 90), rng.integers(1, 130))
    values = (values > np.quantile(values, rng.uniform(0.5, 0.97), axis=0)) * 1.0
    rows = np.repeat(np.arange(len(events)), rng.integers(1, 4, len(events)))
    assert_optimal(logistic_path(values[rows], events[rows], folds[rows]), values[rows], events[rows])


@pytest.mark.parametrize("events", [0, 1, 29, 30])
def test_a_fold_or_a_table_with_one_outcome_gives_finite_numbers(events):
    values, _, folds = table(0, 30, 4)
    path = logistic_path(values, np.arange(30) < events, folds)
    assert all(np.isfinite(part).all() for part in path)
    assert path.coefficients.any() == (0 < events < 30)


def test_an_outcome_of_another_length_is_refused():
    values, events, folds = table(0, 30, 4)
    with pytest.raises(ValueError, match="each of the 29 rows"):
        logistic_path(values[1:], events, folds)


def test_merging_repeated_rows_changes_nothing():
    values, events, folds = table(0, 60, 8)
    rows = np.random.default_rng(0).integers(60, size=90)
    apart, together = (logistic_path(values[r], events[r], folds[r]) for r in (rows, np.sort(rows)))
    assert together.deviance == pytest.approx(apart.deviance, abs=1e-4)
    assert together.deviance_se == pytest.approx(apart.deviance_se, abs=1e-4)


@pytest.mark.parametrize(("columns", "ratio"), [(40, 1e-4), (41, 0.01)])
def test_lambdas_span_less_with_more_columns_than_rows(columns, ratio):
    lambdas = logistic_path(*table(0, 40, columns)).lambdas
    assert (lambdas[1] / lambdas[0]) ** 99 == pytest.approx(ratio)


def test_a_separated_outcome_ends_the_path_with_finite_coefficients():
    values, _, folds = table(1, 50, 3)
    events = values[:, 0] > np.median(values[:, 0])
    values[events, 0] *= 2
    path = logistic_path(values, events, folds)
    assert_optimal(path, values, events)
    assert len(path.lambdas) < lasso.LAMBDAS


@given(seeds, st.integers(40, 150), st.integers(2, 60))
def test_stopping_early_makes_the_same_choice(seed, rows, columns):
    whole, short = (logistic_path(*table(seed, rows, columns), whole_path=w) for w in (True, False))
    assert (short.best_index, short.one_se_index) == (whole.best_index, whole.one_se_index)
    assert np.array_equal(short.deviance, whole.deviance[: len(short.deviance)])


def test_a_large_table_reaches_checkpoints_on_the_way(monkeypatch):
    calls = []
    monkeypatch.setattr(lasso, "checkpoint", lambda: calls.append(1))
    values, events, folds = table(0, 400, 150)
    assert_optimal(logistic_path(values, events, folds), values, events)
    assert len(calls) > 2


def test_a_fit_at_one_penalty_resumes_after_checkpoints_and_meets_the_path(monkeypatch):
    values, events, folds = table(0, 1500, 400)
    path = logistic_path(values, events, folds % 2, 0.002)
    calls = []
    monkeypatch.setattr(lasso, "checkpoint", lambda: calls.append(1))
    intercept, coefficients = lasso.fit_at_penalty(values, LogisticLoss(events), path.lambdas[-1])
    assert len(calls) > 1
    assert intercept == pytest.approx(path.intercepts[-1], abs=1e-2)
    assert coefficients * values.std(0) == pytest.approx(path.coefficients[-1] * values.std(0), abs=1e-3)
