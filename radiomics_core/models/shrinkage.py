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
# Before the data: that nothing is added, that many columns add a little, and that one adds it all.
_NONE, _MANY, _ONE = 0.2, 0.6, 0.2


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
    scores, strengths = residuals @ columns, np.einsum("ij,ij->j", columns, columns)
    many, one = ridge.log_evidence(), _log_evidence(scores, strengths, _SINGLE_SDS**2)
    weights = _normalised(
        np.concatenate(
            [many + np.log(_MANY / many.size), one.ravel() + np.log(_ONE / one.size), [np.log(_NONE)]]
        )
    )
    of_many, of_one = weights[: many.size], weights[many.size : -1].reshape(one.shape)
    shrunk = _shrunk(ridge.strengths, ridge.variances)
    # A ridge's coefficients are its variance times the scores of what it leaves unexplained.
    unexplained = residuals[:, None] - ridge.axes @ (shrunk * ridge.scores).T
    alone = (of_one * _shrunk(strengths, _SINGLE_SDS**2)).sum(0)
    coefficients = (unexplained @ (of_many * ridge.variances)) @ columns + alone * scores
    return coefficients, ridge.axes**2 @ (of_many @ shrunk) + columns**2 @ alone


def _shrunk(strengths: Floats, variances: Floats) -> Floats:
    return 1 / (strengths + 1 / variances[:, None])


def _log_evidence(scores: Floats, strengths: Floats, variances: Floats) -> Floats:
    return (scores**2 * _shrunk(strengths, variances) - np.log1p(variances[:, None] * strengths)) / 2


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
