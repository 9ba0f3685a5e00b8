import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from radiomics_core.models.design import Design
from radiomics_core.models.logistic import Logistic
from radiomics_core.targets.binary.regression import fit_logistic
from radiomics_core.targets.binary.target import Binary

seeds = st.integers(0, 2**32 - 1)


def cohort(seed, rows, columns):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    events = values[:, :2].sum(axis=1) / 2 + rng.logistic(size=rows) > 0.5
    events[:2] = True, False
    return values, events


def glm(values, events, offset=None):
    table = np.column_stack([np.ones(len(events)), values])
    return sm.GLM(events * 1.0, table, sm.families.Binomial(), offset=offset).fit(tol=1e-12)


@given(seeds, st.integers(0, 8), st.booleans())
def test_maximum_likelihood_equals_statsmodels_in_any_units(seed, columns, with_offset):
    values, events = cohort(seed, 150, columns)
    rng = np.random.default_rng(seed)
    units, offset = 10 ** rng.uniform(-8, 13, columns), rng.normal(size=150) if with_offset else None
    fit, expected = fit_logistic((values + 5) * units, events, offset), glm(values + 5, events, offset)
    np.testing.assert_allclose([fit.intercept, *fit.coefficients * units], expected.params, atol=1e-7)
    assert fit.deviance == pytest.approx(expected.deviance, abs=1e-9)
    assert (fit.separated, fit.rank) == (False, columns + 1)


def test_raw_radiomic_features_give_the_fit_of_statsmodels(shared):
    table = pd.read_csv(shared / "data/cohorts/head_neck_opc_hn1_ct.csv").dropna(subset="death_3y")
    values = table.filter(like=".original").iloc[:, ::6].to_numpy()
    events = (table["death_3y"] == table["death_3y"].max()).to_numpy()
    model = Logistic().fit(Design.of(values), Binary(events))
    expected = glm(scale(values), events).predict(which="linear")
    np.testing.assert_allclose(model.decision_function(values), expected, atol=1e-6)
    assert model.warnings() == []


def test_aliased_columns_get_no_weight_and_no_rank():
    values, events = cohort(0, 100, 3)
    aliased = np.column_stack([values, values[:, 0] - 3 * values[:, 1], np.full(100, 0.1), values[:, 2]])
    fit, plain = fit_logistic(aliased, events), fit_logistic(values, events)
    np.testing.assert_allclose(fit.coefficients, [*plain.coefficients, 0, 0, 0], atol=1e-9)
    assert (fit.rank, fit.separated) == (4, False)
    assert fit_logistic(*cohort(0, 20, 50)).rank == 20


@pytest.mark.parametrize("shift", [-40, 25, 800])
def test_an_offset_far_from_the_truth_is_undone(shift):
    values, events = cohort(0, 100, 1)
    fit = fit_logistic(values[:, :0], events, values[:, 0] + shift)
    assert fit.intercept + shift == pytest.approx(
        glm(values[:, :0], events, values[:, 0]).params[0], abs=1e-7
    )
    assert not fit.separated


@given(seeds, st.integers(8, 40), st.integers(1, 6), st.booleans())
def test_separation_is_reported_exactly_when_a_linear_programme_finds_it(seed, rows, columns, binary):
    values, events = cohort(seed, rows, columns)
    values = (values > 1) * 1.0 if binary else values
    signed = np.column_stack([np.ones(rows), values]) * np.where(events, 1, -1)[:, None]
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(rows), bounds=(-1, 1))
    assert fit_logistic(values, events).separated == (best.fun < -1e-7)


def test_a_level_without_events_gives_the_limiting_deviance_and_a_moderate_model():
    values, events = cohort(0, 2500, 2)
    rare = np.isin(np.arange(2500), np.flatnonzero(~events)[:2])
    values = np.column_stack([values, rare])
    fit, without = fit_logistic(values, events), glm(values[~rare, :2], events[~rare])
    assert fit.deviance == pytest.approx(without.deviance, abs=1e-6)
    model = Logistic().fit(Design.of(values), Binary(events))
    assert "separation" in model.warnings()[0]
    np.testing.assert_allclose(model.linear_terms()[1][:2], without.params[1:], atol=0.01)
    assert -10 < model.linear_terms()[1][2] < 0


@given(seeds, st.integers(10, 300), st.integers(1, 60), st.booleans())
def test_the_searched_model_equals_the_ridge_of_scikit_learn(seed, rows, columns, separable):
    values, events = cohort(seed, rows, columns)
    events = values[:, 0] > np.median(values[:, 0]) if separable else events
    model = Logistic(searched=True).fit(Design.of(values), Binary(events))
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(scale(values), events)
    np.testing.assert_allclose(
        model.decision_function(values), peer.decision_function(scale(values)), atol=5e-4
    )
