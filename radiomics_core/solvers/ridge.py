"""The inner loops of the Rad-score model."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.compile import kernel

_MOST_STEPS, _LONGEST_MOVE, _SETTLED = 50, 4.0, 1e-3
LEAST_VARIANCE = 1e-6


@kernel
def penalised_logistic(
    columns: Floats, events: Bools, penalties: Floats, offset: Floats, start: Floats
) -> tuple[Floats, Floats]:
    """The coefficients and leverages, by Newton's method in steps that move no linear predictor far."""
    rows, count = columns.shape
    beta, weighted, residuals = start.copy(), np.empty_like(columns), np.empty(rows)
    for _ in range(_MOST_STEPS):
        fitted = columns @ beta
        for row in range(rows):
            risk = 1 / (1 + np.exp(-offset[row] - fitted[row]))
            residuals[row] = events[row] - risk
            for column in range(count):
                weighted[row, column] = columns[row, column] * max(risk * (1 - risk), LEAST_VARIANCE)
        information, slope = weighted.T @ columns, residuals @ columns
        for column in range(count):
            information[column, column] += penalties[column]
            slope[column] -= penalties[column] * beta[column]
        inverse = np.ascontiguousarray(np.linalg.inv(information))
        step, move = inverse @ slope, 1e-300
        for change in columns @ step:
            move = max(move, abs(change))
        for column in range(count):
            beta[column] += step[column] * min(1.0, _LONGEST_MOVE / move)
        if move < _SETTLED:
            break
    leverage, solved = np.zeros(rows), columns @ inverse
    for row in range(rows):
        for column in range(count):
            leverage[row] += solved[row, column] * weighted[row, column]
    return beta, leverage


@kernel
def shifted_solutions(diagonal: Floats, beside: Floats, shifts: Floats) -> tuple[Floats, Floats, Floats]:
    """For a symmetric tridiagonal T and each shift s: (T + s)^-1 e1, log det(1 + T / s), and tr(T (T + s)^-1)."""
    size = len(diagonal)
    solutions, pivots = np.empty((len(shifts), size)), np.empty(size)
    log_determinants, freedoms = np.zeros(len(shifts)), np.zeros(len(shifts))
    for index, shift in enumerate(shifts):
        growth = 0.0  # of the pivot, with the shift
        for row in range(size - 1, -1, -1):
            ratio = beside[row] / pivots[row + 1] if row + 1 < size else 0.0
            # Rounding must not take a pivot under the shift, since T has no negative eigenvalue.
            pivots[row] = shift + max(diagonal[row] - (ratio * beside[row] if row + 1 < size else 0.0), 0.0)
            growth = 1 + ratio**2 * growth
            log_determinants[index] += np.log(pivots[row] / shift)
            freedoms[index] += 1 - shift * growth / pivots[row]
        solutions[index, 0] = 1 / pivots[0]
        for row in range(1, size):
            solutions[index, row] = -beside[row - 1] * solutions[index, row - 1] / pivots[row]
    return solutions, log_determinants, freedoms
