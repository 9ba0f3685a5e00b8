"""The cross-validated LASSO for any loss, as R's cv.glmnet defines it.

Each fold follows its own sequence of lambdas, and its scores are interpolated at the lambdas of the fit on
all rows. The folds advance together, so that the work can stop once the deviance is well past its minimum.
"""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.running.progress import checkpoint
from radiomics_core.solvers.compile import inlined, kernel
from radiomics_core.solvers.dense import CONSTANT
from radiomics_core.solvers.lasso_fit import Fit, solve
from radiomics_core.solvers.lasso_loss import Loss, Training

LAMBDAS = 100
# glmnet ends a path, after five lambdas, when the share of deviance explained is this high or this steady.
SATURATED, STEADY = 0.999, 1e-5
# "Well past the minimum": this many lambdas on, with a deviance this much higher. Above SMOOTH_ROWS patients
# the curve is smoother, and the rise that is needed falls as its standard error does.
STEPS_PAST, RISE_PAST, SMOOTH_ROWS = 10, 0.2, 225
WORK_BETWEEN_CHECKPOINTS = 2e8


class LassoPath(NamedTuple):
    """One entry per lambda, largest first. Coefficients are in the columns' own units.

    For a loss that has no intercept, `intercepts` make the mean score 0.
    """

    lambdas: Floats
    deviance: Floats
    deviance_se: Floats
    intercepts: Floats
    coefficients: Floats

    @property
    def best_index(self) -> int:
        return int(self.deviance.argmin())

    @property
    def one_se_index(self) -> int:
        best = self.best_index
        return int((self.deviance <= self.deviance[best] + self.deviance_se[best]).argmax())


class _Paths(NamedTuple):
    """The work so far. Path 0 trains on all rows, and path f on those outside fold f."""

    x: Floats  # a row of ones, then one row per column, less its mean
    copies: Floats
    fold: Ints
    lambdas: Floats  # path x step
    misfit: Floats  # path x step: the loss on the training rows
    steps: Ints  # how many each path has taken
    ended: Bools
    previous_score: Floats  # path x row, one step before the path's last
    terms: Floats  # step x column, for path 0
    deviance: Floats  # step x (mean, standard error)


def cross_validated_path(
    values: Floats, loss: Loss, folds: Ints, min_ratio: float | None = None, whole_path: bool = True
) -> LassoPath:
    """`min_ratio` is the last lambda over the first. It defaults to 0.01 on wide tables, else to 1e-4."""
    means = values.mean(axis=0)
    loss, paths, fits = _prepare(values, means, loss, folds + 1, folds.max() + 2, min_ratio or 0.0)
    done, finished = 0, False
    while not finished:
        checkpoint()
        done, finished = _advance(paths, loss, fits, done, whole_path)
    coefficients = paths.terms[:done, 1:]
    intercepts = paths.terms[:done, 0] - coefficients @ means
    deviance, deviance_se = paths.deviance[:done].T
    return LassoPath(paths.lambdas[0, :done], deviance, deviance_se, intercepts, coefficients)


def fit_at_penalty(values: Floats, loss: Loss, penalty: float) -> tuple[float, Floats]:
    """The intercept and the coefficients, in the columns' own units, at one lambda."""
    means = values.mean(axis=0)
    loss, paths, fits = _prepare(values, means, loss, np.ones(len(values), np.int64), 1, 0.0)
    reached = paths.lambdas[0, 0]
    while reached > penalty:
        checkpoint()
        reached = _descend(paths.x, loss, fits, reached, penalty)
    coefficients = (fits.beta[0] * fits.inverse_sd[0])[1:]
    return float(fits.beta[0, 0] - coefficients @ (fits.centre[0, 1:] + means)), coefficients


def _prepare(
    values: Floats, means: Floats, loss: Loss, folds: Ints, count: int, min_ratio: float
) -> tuple[Loss, _Paths, Fit]:
    """The loss on the distinct rows, in its own order, and `count` paths at their first lambda."""
    if any(len(part) != len(values) for part in (*loss, folds)):
        raise ValueError(f"The outcome and the folds need one entry for each of the {len(values)} rows.")
    values, labels = np.ascontiguousarray(values), np.array([*loss, folds], float)
    kept, copies = _distinct_rows(values, labels, loss.row_order())
    loss = type(loss)(*labels[:-1].take(kept, axis=1))
    paths, fits = _start(
        values, means, kept, copies, folds[kept], loss, loss.curvature_rows, count, min_ratio
    )
    return loss, paths, fits


@kernel
def _start(
    values: Floats,
    means: Floats,
    kept: Ints,
    copies: Floats,
    fold: Ints,
    loss: Loss,
    curvature_rows: int,
    count: int,
    min_ratio: float,
) -> tuple[_Paths, Fit]:
    """Each array of the `Fit` has one more axis, for the path."""
    rows, columns = len(kept), values.shape[1] + 1
    x = np.ones((columns, rows))
    for row, source in enumerate(kept):
        for column in range(1, columns):
            deviation = values[source, column - 1] - means[column - 1]
            x[column, row] = deviation if abs(deviation) > CONSTANT * abs(means[column - 1]) else 0.0
    room = min(columns, rows + 2)
    fits = Fit(
        Training(np.zeros((count, rows)), np.zeros((count, rows))),
        np.zeros((count, rows)),
        np.zeros((count, curvature_rows, rows)),
        np.zeros((count, columns)),
        np.zeros((count, columns)),
        np.zeros((count, columns)),
        np.zeros((count, columns)),
        np.zeros((count, room), np.int64),
        np.ones((count, 1), np.int64),
        np.empty((count, room, room)),
    )
    paths = _Paths(
        x,
        copies,
        fold,
        np.zeros((count, LAMBDAS)),
        np.zeros((count, LAMBDAS)),
        np.zeros(count, np.int64),
        np.zeros(count, np.bool_),
        np.zeros((count, rows)),
        np.zeros((LAMBDAS, columns)),
        np.zeros((LAMBDAS, 2)),
    )
    for path in range(count):
        _start_path(paths, loss, _fit_of(fits, path), path, min_ratio)
    return paths, fits


@kernel
def _distinct_rows(values: Floats, labels: Floats, order: Ints) -> tuple[Ints, Floats]:
    """A bootstrap sample repeats rows, side by side. One weighted row does the work of them all."""
    kept, copies, count = np.empty(len(order), np.int64), np.zeros(len(order)), 0
    for position, row in enumerate(order):
        same, previous = position > 0, order[position - 1]
        for label in range(len(labels)):
            same = same and labels[label, row] == labels[label, previous]
        for column in range(values.shape[1]):
            same = same and values[row, column] == values[previous, column]
        if not same:
            kept[count] = row
            count += 1
        copies[count - 1] += 1
    return kept[:count], copies[:count]


@kernel
def _fit_of(fits: Fit, path: int) -> Fit:
    return Fit(
        Training(fits.training.copies[path], fits.training.weight[path]),
        fits.score[path],
        fits.curvature[path],
        fits.centre[path],
        fits.inverse_sd[path],
        fits.beta[path],
        fits.gradient[path],
        fits.active[path],
        fits.size[path],
        fits.factor[path],
    )


@kernel
def _start_path(paths: _Paths, loss: Loss, fit: Fit, path: int, min_ratio: float) -> None:
    x, rows, (copies, weight) = paths.x, len(paths.copies), fit.training
    patients = 0.0
    for row in range(rows):
        copies[row] = 0.0 if paths.fold[row] == path else paths.copies[row]
        patients += copies[row]
    for row in range(rows):
        weight[row] = copies[row] / max(patients, 1.0)
    residual = np.empty(rows)
    null = loss.null_model(fit.training, residual, fit.curvature)
    fit.score[:] = fit.beta[0] = null.intercept
    if null.intercept_curvature > 0:
        fit.inverse_sd[0], fit.factor[0, 0] = 1.0, np.sqrt(null.intercept_curvature)
    else:
        fit.inverse_sd[0], fit.factor[0, 0] = 0.0, 1.0
    largest = 0.0
    for column in range(1, len(x)):
        centre = variance = covariance = 0.0
        for row in range(rows):
            centre += weight[row] * x[column, row]
        for row in range(rows):
            variance += weight[row] * (x[column, row] - centre) ** 2
            covariance += weight[row] * (x[column, row] - centre) * residual[row]
        # A column may vary only among the rows that are held out.
        if np.sqrt(variance) > 1e-8 * abs(centre):
            fit.centre[column], fit.inverse_sd[column] = centre, 1 / np.sqrt(variance)
            fit.gradient[column] = covariance * fit.inverse_sd[column]
            largest = max(largest, abs(fit.gradient[column]))
    ratio = min_ratio or (0.01 if patients < len(x) - 1 else 1e-4)
    factor = ratio ** (1 / (LAMBDAS - 1))
    paths.lambdas[path, 0] = largest
    for step in range(1, LAMBDAS):
        paths.lambdas[path, step] = paths.lambdas[path, step - 1] * factor
    _record(paths, fit, path, null.loss)
    paths.ended[path] = largest < 1e-10


@kernel
def _record(paths: _Paths, fit: Fit, path: int, misfit: float) -> None:
    step = paths.steps[path]
    paths.steps[path] += 1
    paths.misfit[path, step] = misfit
    if step >= 4:
        null, gain = paths.misfit[path, 0], paths.misfit[path, step - 1] - misfit
        paths.ended[path] = step == LAMBDAS - 1 or 1 - misfit / null > SATURATED or gain / null < STEADY
    if path == 0:
        for column in range(len(fit.beta)):
            paths.terms[step, column] = fit.beta[column] * fit.inverse_sd[column]
            paths.terms[step, 0] -= paths.terms[step, column] * fit.centre[column]


@kernel
def _descend(x: Floats, loss: Loss, fits: Fit, reached: float, penalty: float) -> float:
    """Take path 0 towards `penalty` for a short while. Return the lambda that it has reached."""
    fit, work = _fit_of(fits, 0), 0.0
    # Coming down in steps keeps few columns active, and is quicker than one leap.
    while reached > penalty and work <= WORK_BETWEEN_CHECKPOINTS:
        previous, reached = reached, max(penalty, 0.8 * reached)
        solve(x, loss, fit, reached, previous)
        work += _work(x, fit.size[0])
    return reached


@inlined
def _work(x: Floats, active: int) -> float:
    return x.shape[1] * (len(x) + active**2 / 4)


@kernel
def _advance(paths: _Paths, loss: Loss, fits: Fit, done: int, whole_path: bool) -> tuple[int, bool]:
    """Work for a short while. Return how many lambdas have their deviance, and whether that is the end."""
    work, best, rows = 0.0, 0, len(paths.copies)
    rise = RISE_PAST * min(1.0, np.sqrt(SMOOTH_ROWS / rows))
    while True:
        for path in range(len(paths.steps)):
            lambdas = paths.lambdas[path]
            while not paths.ended[path] and lambdas[paths.steps[path] - 1] > paths.lambdas[0, done]:
                if work > WORK_BETWEEN_CHECKPOINTS:
                    return done, False
                fit, step = _fit_of(fits, path), paths.steps[path]
                for row in range(rows):
                    paths.previous_score[path, row] = fit.score[row]
                _record(paths, fit, path, solve(paths.x, loss, fit, lambdas[step], lambdas[step - 1]))
                work += _work(paths.x, fit.size[0])
        _held_out_deviance(paths, loss, fits.score, done)
        deviance = paths.deviance
        for step in range(done + 1):
            best = step if deviance[step, 0] < deviance[best, 0] else best
        past = done - best >= STEPS_PAST and deviance[done, 0] > (1 + rise) * deviance[best, 0]
        done += 1
        if (paths.ended[0] and done == paths.steps[0]) or (past and not whole_path):
            return done, True


@kernel
def _held_out_deviance(paths: _Paths, loss: Loss, last: Floats, index: int) -> None:
    """Each fold's path has just passed the lambda at `index`, or has ended above it."""
    count, target = len(paths.steps), paths.lambdas[0, index]
    sums, sizes, score = np.zeros(count), np.zeros(count), np.empty(len(paths.copies))
    lambdas, previous, fold = paths.lambdas, paths.previous_score, paths.fold
    held_out = np.empty(len(fold), np.bool_)
    for path in range(1, count):
        step, share = paths.steps[path] - 1, 0.0
        if step > 0:
            share = max(0.0, (target - lambdas[path, step]) / (lambdas[path, step - 1] - lambdas[path, step]))
        for row in range(len(score)):
            score[row] = last[path, row] + share * (previous[path, row] - last[path, row])
            held_out[row] = fold[row] == path
        sums[path], sizes[path] = loss.held_out_deviance(held_out, paths.copies, score)
    mean, spread, used = sums.sum() / sizes.sum(), 0.0, 0
    for path in range(count):
        if sizes[path]:
            spread += sizes[path] * (sums[path] / sizes[path] - mean) ** 2
            used += 1
    paths.deviance[index, 0] = mean
    paths.deviance[index, 1] = np.sqrt(spread / sizes.sum() / max(used - 1, 1))
