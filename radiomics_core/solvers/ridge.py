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


@kernel
def tridiagonalise(matrix: Floats) -> tuple[Floats, Floats]:
    """Householder's method on the lower triangle, from the last row up. Each row is left holding its reflector.

    SciPy's `sytrd` keeps the GIL, so workers would queue for it.
    """
    size = len(matrix)
    diagonal, beside = np.zeros(size), np.zeros(size)
    # A reflection subtracts two outer products of these. That waits for the next pass over the rows.
    earlier, partner = np.zeros(size, matrix.dtype), np.zeros(size, matrix.dtype)
    product = np.zeros(size, matrix.dtype)
    for last in range(size - 1, -1, -1):
        reflector, squares = matrix[last], 0.0
        for column in range(last + 1):
            reflector[column] -= earlier[last] * partner[column] + partner[last] * earlier[column]
        for column in range(last):
            squares += np.float64(reflector[column]) ** 2
        diagonal[last], scale = reflector[last], 0.0
        if squares > 1e-60:
            beside[last] = -np.copysign(np.sqrt(squares), reflector[last - 1])
            scale = 1 / np.sqrt(squares - beside[last] * reflector[last - 1])
            reflector[last - 1] -= beside[last]
        for column in range(last):
            reflector[column] *= scale
        half = 0.0
        for row in range(last):
            own, first, second, weight = matrix[row], earlier[row], partner[row], reflector[row]
            own[row] -= 2 * first * second
            total = own[row] * weight
            for column in range(row):
                value = own[column] - first * partner[column] - second * earlier[column]
                own[column] = value
                total += value * reflector[column]
                product[column] += value * weight
            product[row] = total
        for column in range(last):
            half += product[column] * reflector[column] / 2
        for column in range(last):
            earlier[column], partner[column] = reflector[column], product[column] - half * reflector[column]
    return diagonal[::-1].copy(), beside[::-1].copy()


@kernel
def reflected(reflectors: Floats, vector: Floats) -> Floats:
    """From the axes of `tridiagonalise`, less its first, back to those of the matrix."""
    result = vector[::-1].copy()
    for last in range(1, len(reflectors)):
        along = 0.0
        for column in range(last):
            along += reflectors[last, column] * result[column]
        for column in range(last):
            result[column] -= along * reflectors[last, column]
    return result
