"""How much to shrink, weighed by marginal likelihood instead of cross-validated, which is noise in a small cohort.

Near a fitted model, the log-likelihood of further `columns` is that of least squares on `residuals`, once both
are scaled by the root of the weights. A normal prior then gives its evidence and its posterior mean in closed form.
"""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.solvers.ridge import reflected, shifted_solutions, tridiagonalise

# The priors: the SD of what all columns add to the linear predictor, and of one column's coefficient.
_TOTAL_SDS = np.geomspace(0.15, 3, 12)
_SINGLE_SDS = np.array([0.3, 0.7])
_MANY = 0.6  # the chance, before the data, that many columns add a little each, and not none or a few
_MOST_OF_FEW = 10
_LARGEST_IN_DOUBLE = 256  # beyond it single precision halves the time, and the priors dwarf its rounding


class Ridge:
    """Ridge regressions under every prior at once, from one tridiagonal form of the smaller cross-product.

    That takes a fraction of the time of its eigenvectors. Bordering it with the right-hand side makes that the
    first axis of the form.
    """

    def __init__(self, columns: Floats, residuals: Floats, total_variance: float) -> None:
        self.variances = _TOTAL_SDS**2 / total_variance  # of a coefficient
        self._columns, self._by_row = columns, columns.shape[1] > len(columns)
        size = min(columns.shape)
        own = columns.astype(np.float32 if size > _LARGEST_IN_DOUBLE else float, copy=False)
        self._bordered = np.zeros((size + 1, size + 1), own.dtype)
        self._bordered[:-1, :-1] = own @ own.T if self._by_row else own.T @ own
        self._bordered[-1, :-1] = residuals if self._by_row else residuals @ columns
        diagonal, beside = tridiagonalise(self._bordered)
        length = beside[0]
        solutions, log_determinants, self.freedoms = shifted_solutions(
            diagonal[1:], beside[1:], 1 / self.variances
        )
        self._solutions, explained = length * solutions, length**2 * solutions[:, 0]
        explained = length**2 - explained / self.variances if self._by_row else explained
        self.log_evidence = (explained - log_determinants) / 2

    def likeliest_variance(self) -> float:
        return float(np.exp(_normalised(self.log_evidence) @ np.log(self.variances)))

    def coefficients(self, weights: Floats) -> Floats:
        """Their sum over the priors, with these weights."""
        solution = reflected(self._bordered, weights @ self._solutions)
        return solution @ self._columns if self._by_row else solution


def posterior_mean(columns: Floats, residuals: Floats, total_variance: float) -> tuple[Floats, float]:
    """The coefficients, averaged over the priors, and the degrees of freedom that they take."""
    ridge = Ridge(columns, residuals, total_variance)
    few, evidence_for_few, freedom_of_few = _few(columns, residuals)
    many = ridge.log_evidence + np.log(_MANY / len(_TOTAL_SDS))
    weights = _normalised(np.append(many, evidence_for_few + np.log(1 - _MANY)))
    coefficients = ridge.coefficients(weights[:-1]) + weights[-1] * few
    return coefficients, float(weights @ np.append(ridge.freedoms, freedom_of_few))


def _few(columns: Floats, residuals: Floats) -> tuple[Floats, float, float]:
    """Coefficients, log evidence and freedom. At even odds, one more column adds to what the earlier ones leave."""
    strengths = np.einsum("ij,ij->j", columns, columns)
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
    return coefficients, evidence, float(strengths @ gains)


def _shrunk(strengths: Floats, variances: Floats) -> Floats:
    return 1 / (strengths + 1 / variances[:, None])


def _log_evidence(scores: Floats, strengths: Floats, variances: Floats) -> Floats:
    return (scores**2 * _shrunk(strengths, variances) - np.log1p(variances[:, None] * strengths)) / 2


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
