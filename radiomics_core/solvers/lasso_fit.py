"""The L1-penalised fit of a loss at one lambda, by Newton steps on the set of non-zero coefficients.

The Cholesky factor of the Hessian is updated as columns come and go, and is rebuilt only when progress
slows. A stale factor costs steps but no accuracy: a fit ends when the exact optimality conditions hold.

The busiest kernels unpack `Fit` first: while it is in use, Numba counts references to all of its arrays.
"""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.lasso_loss import Loss, Training

TOLERANCE = 1e-4  # on the gradient, as a share of lambda
MAX_STEPS = 500
# A column whose own share of the curvature is below this is a combination of the active ones.
DEPENDENT = 1e-10


class Fit(NamedTuple):
    """One training set's state. Column 0 is the intercept; the others are standardised as they are read."""

    training: Training
    score: Floats  # per row, held out or not
    curvature: Floats  # the loss's, as it was when the factor was built
    centre: Floats  # per column
    inverse_sd: Floats  # 0 for a constant column, and for the intercept of a loss that has none
    beta: Floats
    gradient: Floats  # of the log-likelihood
    active: Ints  # the columns of the factor, in its order
    size: Ints  # one number: how many are active
    factor: Floats


@kernel
def solve(x: Floats, loss: Loss, fit: Fit, penalty: float, previous_penalty: float) -> float:
    """Move `fit` from its optimum at `previous_penalty` to that at `penalty`; return its loss.

    `x` has one row per column of the table.
    """
    beta, gradient, active, size = fit.beta, fit.gradient, fit.active, fit.size
    tolerance = TOLERANCE * penalty
    residual, scratch = np.empty(len(fit.score)), np.empty(len(fit.score))
    curvature = np.empty(fit.curvature.shape)
    sign, before, direction = np.sign(beta), beta.copy(), np.empty(len(beta))
    sign[0] = 0.0
    # Tibshirani's strong rule: other columns seldom enter, so they are checked only at the end.
    columns = np.arange(len(beta))
    watched = _watch(fit, 2 * penalty - previous_penalty, columns)
    misfit = _evaluate(x, loss, fit, residual, curvature)
    objective = misfit + penalty * (sign * beta).sum()
    last_error, stride, slow_steps, checked_all = np.inf, 1.0, 0, False
    for _ in range(MAX_STEPS):
        error = 0.0
        for position in range(size[0]):
            error = max(error, abs(gradient[active[position]] - penalty * sign[active[position]]))
        slow_steps += error > 0.2 * last_error
        # Rebuilding costs about as much as one step for each dozen active columns.
        if error > tolerance and 12 * slow_steps > size[0]:
            _rebuild(x, loss, fit, curvature, scratch, direction)
            slow_steps = 0
        last_error, entered = error, False
        for column in columns[:watched]:
            if column and sign[column] == 0 and abs(gradient[column]) > penalty + tolerance:
                # Of columns that say the same thing one is enough, unless the fit is stuck without another.
                stuck = error <= tolerance and not entered
                if _append(x, loss, fit, column, stuck, scratch, direction):
                    sign[column], entered, last_error = np.sign(gradient[column]), True, np.inf
        if error <= tolerance and not entered:
            if checked_all:
                break
            _project(x, fit.centre, fit.inverse_sd, columns[watched:], residual, gradient)
            watched, checked_all = _watch(fit, penalty, columns), True
            continue
        for column in range(len(beta)):
            before[column] = beta[column]
        _newton_step(fit, sign, penalty, stride, direction)
        misfit = _evaluate(x, loss, fit, residual, curvature)
        reached = misfit
        for column in range(len(beta)):
            reached += penalty * sign[column] * beta[column]
        if reached <= objective + 1e-12:
            objective, stride, checked_all = reached, min(1.0, 2 * stride), False
        else:
            for column in range(len(beta)):
                beta[column], sign[column] = before[column], np.sign(before[column]) * (column > 0)
            misfit = _evaluate(x, loss, fit, residual, curvature)
            _rebuild(x, loss, fit, curvature, scratch, direction)
            stride, last_error = stride / 4, np.inf
        _project(x, fit.centre, fit.inverse_sd, columns[:watched], residual, gradient)
    return misfit


@kernel
def _watch(fit: Fit, threshold: float, columns: Ints) -> int:
    """Put first in `columns` those that are in the model or whose gradient passes `threshold`; count them."""
    watched, others = 0, len(columns)
    for column in range(len(columns)):
        if column == 0 or fit.beta[column] != 0 or abs(fit.gradient[column]) > threshold:
            columns[watched] = column
            watched += 1
        else:
            others -= 1
            columns[others] = column
    return watched


@kernel
def _evaluate(x: Floats, loss: Loss, fit: Fit, residual: Floats, curvature: Floats) -> float:
    """Set the scores, weighted residuals and curvature for the current coefficients; return the loss."""
    score, beta, inverse_sd = fit.score, fit.beta, fit.inverse_sd
    offset = 0.0
    score[:] = 0.0
    for column in range(len(beta)):
        if beta[column] != 0:
            slope = beta[column] * inverse_sd[column]
            offset += slope * fit.centre[column]
            for row in range(len(score)):
                score[row] += slope * x[column, row]
    for row in range(len(score)):
        score[row] -= offset
    return loss.evaluate(fit.training, score, residual, curvature)


@kernel
def _project(
    x: Floats, centre: Floats, inverse_sd: Floats, columns: Ints, vector: Floats, products: Floats
) -> None:
    """The product of `vector` with each of the standardised `columns`, stored at that column's index."""
    total, last = vector.sum(), len(columns) - 1
    # Four at a time, so that one pass over `vector` serves them all.
    for start in range(0, len(columns), 4):
        a, b = columns[start], columns[min(start + 1, last)]
        c, d = columns[min(start + 2, last)], columns[min(start + 3, last)]
        sum_a = sum_b = sum_c = sum_d = 0.0
        for row in range(len(vector)):
            sum_a += x[a, row] * vector[row]
            sum_b += x[b, row] * vector[row]
            sum_c += x[c, row] * vector[row]
            sum_d += x[d, row] * vector[row]
        for column, product in ((a, sum_a), (b, sum_b), (c, sum_c), (d, sum_d)):
            products[column] = (product - total * centre[column]) * inverse_sd[column]


@kernel
def _rebuild(x: Floats, loss: Loss, fit: Fit, curvature: Floats, scratch: Floats, products: Floats) -> None:
    kept, beta = fit.curvature, fit.beta
    for part in range(len(curvature)):
        for row in range(len(scratch)):
            kept[part, row] = curvature[part, row]
    # An absent intercept keeps its place in the factor, where it touches no other column.
    fit.size[0] = first = 0 if fit.inverse_sd[0] else 1
    for column in range(first, len(beta)):
        if column == 0 or beta[column] != 0:
            _append(x, loss, fit, column, column >= 0, scratch, products)


@kernel
def _append(
    x: Floats, loss: Loss, fit: Fit, column: int, force: bool, scratch: Floats, products: Floats
) -> bool:
    """Add a column to the factor. One that depends on the active columns is refused unless `force`."""
    centre, inverse_sd, curvature = fit.centre, fit.inverse_sd, fit.curvature
    count, size, factor, active = fit.size, fit.size[0], fit.factor, fit.active
    if size == len(active):
        return False
    loss.times_curvature(curvature, x[column], centre[column], inverse_sd[column], scratch)
    active[size] = column
    _project(x, centre, inverse_sd, active[: size + 1], scratch, products)
    pivot = products[column]
    for i in range(size):
        known = 0.0
        for j in range(i):
            known += factor[i, j] * factor[size, j]
        factor[size, i] = (products[active[i]] - known) / factor[i, i]
        pivot -= factor[size, i] ** 2
    least = DEPENDENT * products[column]
    if pivot < least and not force:
        return False
    factor[size, size] = np.sqrt(max(pivot, least))
    count[0] += 1
    return True


@kernel
def _newton_step(fit: Fit, sign: Floats, penalty: float, stride: float, direction: Floats) -> None:
    """Descend the quadratic model. A coefficient that reaches zero leaves, and the rest go on."""
    beta, gradient, active, count, factor = fit.beta, fit.gradient, fit.active, fit.size, fit.factor
    while True:
        size = count[0]
        for i in range(size):
            known = 0.0
            for j in range(i):
                known += factor[i, j] * direction[j]
            wanted = stride * (gradient[active[i]] - penalty * sign[active[i]])
            direction[i] = (wanted - known) / factor[i, i]
        share, leaving = 1.0, 0
        for i in range(size - 1, -1, -1):
            change = direction[i] = direction[i] / factor[i, i]
            for j in range(i):
                direction[j] -= factor[i, j] * change
            if change * sign[active[i]] < 0 and abs(beta[active[i]]) <= share * abs(change):
                share, leaving = abs(beta[active[i]] / change), i
        for i in range(size):
            beta[active[i]] += share * direction[i]
        if leaving == 0:
            # Rounding can leave one on zero, where it would stay active with no penalty at the next lambda.
            for i in range(1, size):
                if beta[active[i]] * sign[active[i]] <= 0:
                    leaving = i
            if leaving == 0:
                return
        beta[active[leaving]] = sign[active[leaving]] = 0.0
        stride *= 1 - share
        _remove(factor, active, size, leaving)
        count[0] -= 1


@kernel
def _remove(factor: Floats, active: Ints, size: int, position: int) -> None:
    """Delete a row of the factor, and make it triangular again by Givens rotations."""
    for i in range(position, size - 1):
        active[i] = active[i + 1]
        for j in range(i + 2):
            factor[i, j] = factor[i + 1, j]
    for j in range(position, size - 1):
        length = np.sqrt(factor[j, j] ** 2 + factor[j, j + 1] ** 2)
        cosine, sine = factor[j, j] / length, factor[j, j + 1] / length
        for i in range(j, size - 1):
            left, right = factor[i, j], factor[i, j + 1]
            factor[i, j], factor[i, j + 1] = cosine * left + sine * right, cosine * right - sine * left
