"""Logistic regression: by maximum likelihood, or with a ridge where that has no finite answer."""

import numpy as np
from scipy.special import expit

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.evaluation.clusters import design_effect
from radiomics_core.evaluation.differences import Estimate, normal_estimate
from radiomics_core.solvers import logistic
from radiomics_core.solvers.ridge import LEAST_VARIANCE
from radiomics_core.solvers.scaling import Scaled, padded, standardise
from radiomics_core.targets.target import Regression


def fit_logistic(values: Floats, events: Bools, offset: Floats | None = None) -> Regression:
    """`values` has a row per patient and may have no columns. `offset` is added to the log-odds."""
    scaled, y = standardise(values), padded(events)
    start = np.zeros(len(y)) if offset is None else padded(offset)
    beta, deviance, separated, rank = logistic.maximum_likelihood(
        scaled.with_intercept(), y, scaled.training, start
    )
    terms = fit_ridge(scaled, y, start) if separated else scaled.in_own_units(beta)
    return Regression(*terms, deviance, separated, rank)


def fit_ridge(scaled: Scaled, y: Floats, offset: Floats) -> tuple[float, Floats]:
    x = scaled.with_intercept()
    guide = logistic.ridge_guide(x, scaled.training)
    return scaled.in_own_units(logistic.ridge(x, y, scaled.training, offset, guide))


def wald_tests(values: Floats, events: Bools, patient: Ints | None = None) -> list[Estimate]:
    from statsmodels.discrete.discrete_model import Logit

    spread = values.std(0)
    standard = np.column_stack([np.ones(len(values)), (values - values.mean(0)) / spread])
    if np.linalg.matrix_rank(standard) < standard.shape[1]:
        return []
    fit = Logit(events.astype(float), standard).fit(disp=False, maxiter=100)
    influences = (events - fit.predict())[:, None] * standard @ fit.cov_params()
    errors = fit.bse * np.sqrt([design_effect(influence, patient) for influence in influences.T])
    return list(map(normal_estimate, (fit.params[1:] / spread).tolist(), (errors[1:] / spread).tolist()))


def working(linear_predictors: Floats, events: Bools) -> tuple[Floats, Floats]:
    risks = expit(linear_predictors)
    return events - risks, np.maximum(risks * (1 - risks), LEAST_VARIANCE)
