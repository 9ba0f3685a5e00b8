"""The small dense algebra that the classifiers' kernels share.

A matrix `x` has one row per column of the design and one entry per patient, padded with zeros so that
every patient goes through the same vector instructions and equal patients get exactly equal scores.
`training` is 1 for the patients that a fit may learn from, and 0 for the others and for the padding.
BLAS is avoided: at these sizes its calls and its threads cost more than they save.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.compile import inlined, kernel

Singles = NDArray[np.float32]
Reals = NDArray[Any]  # of either precision

PADDING = 32
# A column whose spread is this small beside its mean is constant but for rounding.
CONSTANT = 1e-13
# The share of a diagonal entry below which a Cholesky pivot is rounding noise.
LOST_PIVOT = 1e-14


@kernel
def standardised(values: Floats, training: Floats) -> tuple[Floats, Floats, Floats]:
    """`x` from a table of patients, with the training mean and 1 / SD (n; 0 for a constant) of each column."""
    rows, columns = values.shape
    x, mean, factor = np.zeros((columns, len(training))), np.empty(columns), np.empty(columns)
    count = dot(training, training)
    for column in range(columns):
        for row in range(rows):
            x[column, row] = values[row, column]
        centre = mean[column] = dot(x[column], training) / count
        squares = 0.0
        for row in range(rows):
            squares += training[row] * (x[column, row] - centre) ** 2
        sd = np.sqrt(squares / count)
        scale = factor[column] = 1 / sd if sd > CONSTANT * abs(centre) else 0.0
        for row in range(rows):
            x[column, row] = (values[row, column] - centre) * scale
    return x, mean, factor


@kernel
def with_intercept(x: Reals, chosen: Bools) -> Reals:
    """A row of ones, then the chosen rows of `x`."""
    count = 1
    for taken in chosen:
        count += taken
    subset = np.empty((count, x.shape[1]), x.dtype)
    for patient in range(x.shape[1]):
        subset[0, patient] = 1
    count = 1
    for row in range(len(x)):
        if chosen[row]:
            for patient in range(x.shape[1]):
                subset[count, patient] = x[row, patient]
            count += 1
    return subset


@inlined
def keep_held_out(scores: Reals, training: Floats, out: Floats) -> None:
    for patient in range(len(out)):
        out[patient] = out[patient] if training[patient] else scores[patient]


@inlined
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@kernel
def project(x: Reals, vector: Reals, out: Reals) -> None:
    """out = x @ vector, for as many rows as `out` holds. Four rows share each pass."""
    last = len(out) - 1
    for a in range(0, len(out), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        sum_a = sum_b = sum_c = sum_d = x.dtype.type(0)
        for patient in range(len(vector)):
            sum_a += x[a, patient] * vector[patient]
            sum_b += x[b, patient] * vector[patient]
            sum_c += x[c, patient] * vector[patient]
            sum_d += x[d, patient] * vector[patient]
        out[d], out[c], out[b], out[a] = sum_d, sum_c, sum_b, sum_a


@kernel
def combine(weights: Reals, x: Reals, out: Reals) -> None:
    """out = weights @ x. Four rows share each pass."""
    for patient in range(len(out)):
        out[patient] = 0
    odd = len(weights) % 4
    for row in range(odd):
        weight = weights[row]
        for patient in range(len(out)):
            out[patient] += weight * x[row, patient]
    for row in range(odd, len(weights), 4):
        a, b, c, d = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
        for patient in range(len(out)):
            out[patient] += (
                a * x[row, patient]
                + b * x[row + 1, patient]
                + c * x[row + 2, patient]
                + d * x[row + 3, patient]
            )


@kernel
def factorise(x: Floats, weights: Floats, ridge: float, tolerance: float) -> Floats:
    """The lower Cholesky factor of x diag(weights) x' plus `ridge` on all of the diagonal but the intercept.

    A row that the earlier ones explain, but for a share `tolerance`, gets a zero column and is left out.
    """
    lower = np.zeros((len(x), len(x)))
    weighted, inverse = np.empty(len(weights)), np.empty(len(x))
    for row in range(len(x)):
        for patient in range(len(weights)):
            weighted[patient] = weights[patient] * x[row, patient]
        project(x, weighted, lower[row, : row + 1])
        pivot = diagonal = lower[row, row] + (ridge if row else 0.0)
        for column in range(row):
            entry = lower[row, column]
            for earlier in range(column):
                entry -= lower[row, earlier] * lower[column, earlier]
            lower[row, column] = entry * inverse[column]
            pivot -= lower[row, column] ** 2
        kept = pivot > tolerance * diagonal
        lower[row, row] = np.sqrt(pivot) if kept else 0.0
        inverse[row] = 1 / lower[row, row] if kept else 0.0
    return lower


@kernel
def solve(lower: Floats, vector: Floats, out: Floats) -> None:
    """Solve lower lower' out = vector. A row that was left out gets 0."""
    for row in range(len(out)):
        entry = vector[row]
        for earlier in range(row):
            entry -= lower[row, earlier] * out[earlier]
        out[row] = entry / lower[row, row] if lower[row, row] else 0.0
    for row in range(len(out) - 1, -1, -1):
        entry = out[row] = out[row] / lower[row, row] if lower[row, row] else 0.0
        for earlier in range(row):
            out[earlier] -= entry * lower[row, earlier]


@inlined
def decay(value: float) -> float:
    """exp(-value) for value >= 0, to 13 digits, in a form that vectorises as the C library's does not."""
    exponent = (value if value < 700.0 else 700.0) * -1.4426950408889634
    whole = np.rint(exponent)
    r = (exponent - whole) * 0.6931471805599453
    tail = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800))))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * tail)))))
    return series * np.int64((np.int64(np.int32(whole)) + 1023) << 52).view(np.float64)


@inlined
def sigmoid(log_odds: float) -> float:
    small = decay(abs(log_odds))
    return (1.0 if log_odds > 0 else small) / (1 + small)
