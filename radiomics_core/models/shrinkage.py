"""How much to shrink, weighed by marginal likelihood instead of cross-validated, which is noise in a small cohort.

Near a fitted model, the log-likelihood of further `columns` is that of least squares on `residuals`, once both
are scaled by the root of the weights. A normal prior then gives its evidence and its posterior mean in closed form.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import eigh

from radiomics_core.base.arrays import Floats

# The priors: the SD of what all columns add to the linear predictor, and of one column's coefficient.
_TOTAL_SDS = np.geomspace(0.15, 3, 12)
_SINGLE_SDS = np.array([0.3, 0.7])
_MANY = 0.6  # the chance, before the data, that many columns add a little each, and not none or a few
_MOST_OF_FEW = 10


class Ridge(NamedTuple):
    """Every ridge regression at once, along the principal axes."""

    axes: Floats  # the rows' coordinates: columns @ the eigenvectors
    strengths: Floats
    scores: Floats
    variances: Floats  # the priors of a coefficient

    @classmethod
    def of(cls, columns: Floats, residuals: Floats, total_variance: float) -> Self:
        if columns.shape[1] <= len(columns):
            strengths, vectors = eigh(columns.T @ columns, check_finite=False, driver="evd")
            axes = columns @ vectors
        else:
            strengths, vectors = eigh(columns @ columns.T, check_finite=False, driver="evd")
            axes = vectors * np.sqrt(strengths.clip(0))
        return cls(axes, strengths.clip(0), residuals @ axes, _TOTAL_SDS**2 / total_variance)

    def log_evidence(self) -> Floats:
        return _log_evidence(self.scores, self.strengths, self.variances).sum(1)

    def likeliest_variance(self) -> float:
        return float(np.exp(_normalised(self.log_evidence()) @ np.log(self.variances)))


def posterior_mean(columns: Floats, residuals: Floats, total_variance: float) -> tuple[Floats, Floats]:
    """The coefficients, averaged over the priors, and each row's leverage."""
    ridge = Ridge.of(columns, residuals, total_variance)
    few, evidence_for_few, leverage_of_few = _few(columns, residuals)
    many = ridge.log_evidence()
    weights = _normalised(np.append(many + np.log(_MANY / many.size), evidence_for_few + np.log(1 - _MANY)))
    shrunk = _shrunk(ridge.strengths, ridge.variances)
    # A ridge's coefficients are its variance times the scores of what it leaves unexplained.
    unexplained = residuals[:, None] - ridge.axes @ (shrunk * ridge.scores).T
    coefficients = (unexplained @ (weights[:-1] * ridge.variances)) @ columns + weights[-1] * few
    return coefficients, ridge.axes**2 @ (weights[:-1] @ shrunk) + weights[-1] * leverage_of_few


def _few(columns: Floats, residuals: Floats) -> tuple[Floats, float, Floats]:
    """Coefficients, log evidence and leverages. At even odds, one more column adds to what the earlier ones leave."""
    squares = columns**2
    strengths = squares.sum(0)
    coefficients, gains, evidence = np.zeros(len(strengths)), np.zeros(len(strengths)), 0.0
    for _ in range(_MOST_OF_FEW):
        scores = (residuals - columns @ coefficients) @ columns
        each = _log_evidence(scores, strengths, _SINGLE_SDS**2) - np.log(_SINGLE_SDS.size * len(strengths))
        either = np.logaddexp(0, each.max() + np.log(np.exp(each - each.max()).sum()))
        gain = (np.exp(each - either) * _shrunk(strengths, _SINGLE_SDS**2)).sum(0)
        coefficients, gains, evidence = (
            coefficients + gain * scores,
            gains + gain,
            evidence + either - np.log(2),
        )
        if either < np.log(2):
            break
    return coefficients, evidence, squares @ gains


def _shrunk(strengths: Floats, variances: Floats) -> Floats:
    return 1 / (strengths + 1 / variances[:, None])


def _log_evidence(scores: Floats, strengths: Floats, variances: Floats) -> Floats:
    return (scores**2 * _shrunk(strengths, variances) - np.log1p(variances[:, None] * strengths)) / 2


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
