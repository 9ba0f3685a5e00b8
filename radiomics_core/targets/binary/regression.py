"""Logistic regression: by maximum likelihood, or with a ridge where that has no finite answer."""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers import logistic
from radiomics_core.solvers.scaling import Scaled, padded, standardise


class LogisticFit(NamedTuple):
    """Aliased columns have the coefficient 0, and `rank` counts the intercept and the other columns.

    If the outcomes are `separated`, the likelihood has no maximum. The deviance is then its limit, which
    is what a likelihood-ratio test needs, and the intercept and coefficients are those of the ridge.
    """

    intercept: float
    coefficients: Floats
    deviance: float
    separated: bool
    rank: int


def fit_logistic(values: Floats, events: Bools, offset: Floats | None = None) -> LogisticFit:
    """`values` has a row per patient and may have no columns. `offset` is added to the log-odds."""
    scaled, y = standardise(values), padded(events)
    start = np.zeros(len(y)) if offset is None else padded(offset)
    beta, deviance, separated, rank = logistic.maximum_likelihood(
        scaled.with_intercept(), y, scaled.training, start
    )
    terms = fit_ridge(scaled, y, start) if separated else scaled.in_own_units(beta)
    return LogisticFit(*terms, deviance, separated, rank)


def fit_ridge(scaled: Scaled, y: Floats, offset: Floats) -> tuple[float, Floats]:
    x = scaled.with_intercept()
    guide = logistic.ridge_guide(x, scaled.training)
    return scaled.in_own_units(logistic.ridge(x, y, scaled.training, offset, guide))
