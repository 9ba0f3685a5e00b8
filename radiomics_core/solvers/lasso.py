"""The cross-validated logistic LASSO, as R's cv.glmnet defines it.

Each fold follows its own sequence of lambdas, and its scores are interpolated at the lambdas of the fit on
all rows. The folds advance together, so that the work can stop once the deviance is well past its minimum.
"""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.running.progress import checkpoint
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.dense import CONSTANT
from radiomics_core.solvers.lasso_fit import Fit, solve

LAMBDAS = 100
# glmnet ends a path, after five lambdas, when the share of deviance explained is this high or this steady.
SATURATED, STEADY = 0.999, 1e-5
# No patient adds more to the held-out deviance than one whose outcome was given this probability.
LEAST_PROBABILITY = 1e-5
# "Well past the minimum": this many lambdas on, with a deviance this much higher. Above SMOOTH_ROWS patients
# the curve is smoother, and the rise that is needed falls as its standard error does.
STEPS_PAST, RISE_PAST, SMOOTH_ROWS = 10, 0.2, 225
WORK_BETWEEN_CHECKPOINTS = 2e8


class LassoPath(NamedTuple):
    """One entry per lambda, largest first. Coefficients are in the columns' own units."""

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
    y: Floats
    copies: Floats
    fold: Ints
    lambdas: Floats  # path x step
    loss: Floats  # path x step
    steps: Ints  # how many each path has taken
    ended: Bools
    held_out: Floats  # step x row: the score on the path that holds the row out
    terms: Floats  # step x column, for path 0
    deviance: Floats  # step x (mean, standard error)


def cross_validated_path(
    values: Floats, events: Bools, folds: Ints, min_ratio: float | None = None, whole_path: bool = True
) -> LassoPath:
    """`min_ratio` is the last lambda over the first. It defaults to 0.01 on wide tables, else to 1e-4."""
    means = values.mean(axis=0)
    paths, fits = _start(np.ascontiguousarray(values), means, events, folds + 1, min_ratio or 0.0)
    done, finished = 0, False
    while not finished:
        checkpoint()
        done, finished = _advance(paths, fits, done, whole_path)
    coefficients = paths.terms[:done, 1:]
    intercepts = paths.terms[:done, 0] - coefficients @ means
    deviance, deviance_se = paths.deviance[:done].T
    return LassoPath(paths.lambdas[0, :done], deviance, deviance_se, intercepts, coefficients)


def fit_at_penalty(values: Floats, events: Bools, penalty: float) -> tuple[float, Floats]:
    """The intercept and the coefficients, in the columns' own units, at one lambda."""
    means = values.mean(axis=0)
    paths, fits = _start(np.ascontiguousarray(values), means, events, np.ones(len(events), np.int64), 0.0)
    fit, reached = _fit_of(fits, 0), paths.lambdas[0, 0]
    # Coming down in steps keeps few columns active, and is quicker than one leap.
    while reached > penalty:
        checkpoint()
        previous, reached = reached, max(penalty, 0.8 * reached)
        solve(paths.x, paths.y, fit, reached, previous)
    coefficients = (fit.beta * fit.inverse_sd)[1:]
    return float(fit.beta[0] - coefficients @ (fit.centre[1:] + means)), coefficients


@kernel
def _start(values: Floats, means: Floats, events: Bools, folds: Ints, min_ratio: float) -> tuple[_Paths, Fit]:
    """Every path at its first lambda. Each array of the `Fit` has one more axis, for the path."""
    kept, copies = _distinct_rows(values, events, folds)
    count, rows, columns = folds.max() + 1, len(kept), values.shape[1] + 1
    x, y, fold = np.ones((columns, rows)), np.empty(rows), np.empty(rows, np.int64)
    for row, source in enumerate(kept):
        y[row], fold[row] = events[source], folds[source]
        for column in range(1, columns):
            deviation = values[source, column - 1] - means[column - 1]
            x[column, row] = deviation if abs(deviation) > CONSTANT * abs(means[column - 1]) else 0.0
    room = min(columns, rows + 2)
    fits = Fit(
        np.zeros((count, rows)),
        np.zeros((count, rows)),
        np.zeros((count, rows)),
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
        y,
        copies,
        fold,
        np.zeros((count, LAMBDAS)),
        np.zeros((count, LAMBDAS)),
        np.zeros(count, np.int64),
        np.zeros(count, np.bool_),
        np.zeros((LAMBDAS, rows)),
        np.zeros((LAMBDAS, columns)),
        np.zeros((LAMBDAS, 2)),
    )
    for path in range(count):
        _start_path(paths, _fit_of(fits, path), path, min_ratio)
    return paths, fits


@kernel
def _distinct_rows(values: Floats, events: Bools, folds: Ints) -> tuple[Ints, Floats]:
    """A bootstrap sample repeats rows, side by side. One weighted row does the work of them all."""
    kept, copies, count = np.empty(len(events), np.int64), np.zeros(len(events)), 0
    for row in range(len(events)):
        same = row > 0 and events[row] == events[row - 1] and folds[row] == folds[row - 1]
        for column in range(values.shape[1]):
            same = same and values[row, column] == values[row - 1, column]
        if not same:
            kept[count] = row
            count += 1
        copies[count - 1] += 1
    return kept[:count], copies[:count]


@kernel
def _fit_of(fits: Fit, path: int) -> Fit:
    return Fit(
        fits.weight[path],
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
def _start_path(paths: _Paths, fit: Fit, path: int, min_ratio: float) -> None:
    x, y, weight = paths.x, paths.y, fit.weight
    patients = events = 0.0
    for row in range(len(y)):
        weight[row] = paths.copies[row] * (paths.fold[row] != path)
        patients += weight[row]
        events += weight[row] * y[row]
    rate = min(max(events / max(patients, 1.0), LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
    fit.beta[0], fit.inverse_sd[0] = np.log(rate / (1 - rate)), 1.0
    fit.factor[0, 0] = np.sqrt(rate * (1 - rate))
    for row in range(len(y)):
        weight[row] /= max(patients, 1.0)
        fit.score[row], fit.curvature[row] = fit.beta[0], weight[row] * rate * (1 - rate)
    largest = 0.0
    for column in range(1, len(x)):
        centre = variance = covariance = 0.0
        for row in range(len(y)):
            centre += weight[row] * x[column, row]
        for row in range(len(y)):
            variance += weight[row] * (x[column, row] - centre) ** 2
            covariance += weight[row] * (x[column, row] - centre) * (y[row] - rate)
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
    _record(paths, fit, path, -rate * np.log(rate) - (1 - rate) * np.log(1 - rate))
    if largest < 1e-10 or events == 0 or events == patients:
        paths.ended[path] = True


@kernel
def _record(paths: _Paths, fit: Fit, path: int, loss: float) -> None:
    step = paths.steps[path]
    paths.steps[path] += 1
    paths.loss[path, step] = loss
    if step >= 4:
        null, gain = paths.loss[path, 0], paths.loss[path, step - 1] - loss
        paths.ended[path] = step == LAMBDAS - 1 or 1 - loss / null > SATURATED or gain / null < STEADY
    for row in range(len(paths.y)):
        if paths.fold[row] == path:
            paths.held_out[step, row] = fit.score[row]
    if path == 0:
        for column in range(len(fit.beta)):
            paths.terms[step, column] = fit.beta[column] * fit.inverse_sd[column]
            paths.terms[step, 0] -= paths.terms[step, column] * fit.centre[column]


@kernel
def _advance(paths: _Paths, fits: Fit, done: int, whole_path: bool) -> tuple[int, bool]:
    """Work for a short while. Return how many lambdas have their deviance, and whether that is the end."""
    work, best = 0.0, 0
    rise = RISE_PAST * min(1.0, np.sqrt(SMOOTH_ROWS / len(paths.y)))
    while True:
        for path in range(len(paths.steps)):
            lambdas = paths.lambdas[path]
            while not paths.ended[path] and lambdas[paths.steps[path] - 1] > paths.lambdas[0, done]:
                if work > WORK_BETWEEN_CHECKPOINTS:
                    return done, False
                fit, step = _fit_of(fits, path), paths.steps[path]
                _record(paths, fit, path, solve(paths.x, paths.y, fit, lambdas[step], lambdas[step - 1]))
                work += len(paths.y) * (len(paths.x) + fit.size[0] ** 2 / 4)
        _held_out_deviance(paths, done)
        deviance = paths.deviance
        for step in range(done + 1):
            best = step if deviance[step, 0] < deviance[best, 0] else best
        past = done - best >= STEPS_PAST and deviance[done, 0] > (1 + rise) * deviance[best, 0]
        done += 1
        if (paths.ended[0] and done == paths.steps[0]) or (past and not whole_path):
            return done, True


@kernel
def _held_out_deviance(paths: _Paths, index: int) -> None:
    count, target = len(paths.steps), paths.lambdas[0, index]
    below, share = np.zeros(count, np.int64), np.zeros(count)
    for path in range(1, count):
        lambdas, step = paths.lambdas[path], paths.steps[path] - 1
        while step > 0 and lambdas[step - 1] <= target:
            step -= 1
        below[path] = step
        if step > 0:
            share[path] = max(0.0, (target - lambdas[step]) / (lambdas[step - 1] - lambdas[step]))
    sums, sizes = np.zeros(count), np.zeros(count)
    for row, path in enumerate(paths.fold):
        score = paths.held_out[below[path], row]
        score += share[path] * (paths.held_out[below[path] - 1, row] - score)
        probability = 1 / (1 + np.exp(-score if paths.y[row] else score))
        probability = min(max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
        sums[path] -= 2 * paths.copies[row] * np.log(probability)
        sizes[path] += paths.copies[row]
    mean, spread, used = sums.sum() / sizes.sum(), 0.0, 0
    for path in range(count):
        if sizes[path]:
            spread += sizes[path] * (sums[path] / sizes[path] - mean) ** 2
            used += 1
    paths.deviance[index, 0] = mean
    paths.deviance[index, 1] = np.sqrt(spread / sizes.sum() / max(used - 1, 1))
