"""The class-balanced linear SVM with C = 1, by Mehrotra's interior-point method.

It takes a dozen steps where SMO takes thousands, because a linear kernel of few columns is singular.
"""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.dense import (
    LOST_PIVOT,
    combine,
    dot,
    factorise,
    keep_held_out,
    project,
    solve,
    standardised,
    with_intercept,
)

TOLERANCE = 1e-9
# The hinge loss often gives a column no weight at all. What rounding leaves of it must not break ties.
NO_WEIGHT = 1e-6


@kernel
def fit(x: Floats, y: Floats, training: Floats) -> Floats:
    """The coefficients of `x`, whose first row is ones."""
    count, event_count = int(dot(training, training)), dot(training, y)
    signed, cost, position = np.empty((len(x), count)), np.empty(count), 0
    for patient in range(len(y)):
        if training[patient]:
            cost[position] = count / (2 * (event_count if y[patient] else count - event_count))
            for row in range(len(x)):
                signed[row, position] = (2 * y[patient] - 1) * x[row, patient]
            position += 1
    if len(x) <= count + 1:
        beta, _ = _interior_point(signed, cost)
    else:
        reduced, alpha = _interior_point(_fewer_rows(signed), cost)
        beta = np.empty(len(x))
        project(signed, alpha, beta)
        beta[0] = reduced[0]
    for row in range(len(x)):
        beta[row] = beta[row] if abs(beta[row]) > NO_WEIGHT else 0.0
    return beta


@kernel
def _fewer_rows(signed: Floats) -> Floats:
    """The same first row, then one row per patient that together give the same inner products."""
    size, count = signed.shape
    patients, ones = np.empty((count, size - 1)), np.empty(size - 1)
    for row in range(1, size):
        ones[row - 1] = 1.0
        for patient in range(count):
            patients[patient, row - 1] = signed[row, patient]
    lower = factorise(patients, ones, 0.0, 1e-12)
    reduced = np.empty((count + 1, count))
    for row in range(count + 1):
        for patient in range(count):
            reduced[row, patient] = lower[patient, row - 1] if row else signed[0, patient]
    return reduced


@kernel
def _interior_point(signed: Floats, cost: Floats) -> tuple[Floats, Floats]:
    """Coefficients and dual weights, where margin + loss - surplus = 1 and alpha + room = cost."""
    size, count = signed.shape
    beta, right, step = np.zeros(size), np.empty(size), np.empty(size)
    alpha, room, loss, surplus = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    d_alpha, d_loss, d_surplus = np.empty(count), np.empty(count), np.empty(count)
    margin, weights, wanted, work = np.zeros(count), np.empty(count), np.empty(count), np.empty(count)
    for i in range(count):
        alpha[i], room[i], loss[i], surplus[i] = cost[i] / 2, cost[i] / 2, 2.0, 1.0
    for _ in range(100):
        gap = (dot(alpha, surplus) + dot(room, loss)) / (2 * count)
        if gap < TOLERANCE:
            break
        for i in range(count):
            weights[i] = alpha[i] * room[i] / (loss[i] * alpha[i] + surplus[i] * room[i])
        for i in range(count):
            d_alpha[i] = d_loss[i] = d_surplus[i] = 0.0
        lower = factorise(signed, weights, 1.0, LOST_PIVOT)
        target = length = 0.0
        # The first pass aims at a gap of 0. How far it gets sets the target of the second.
        for _ in range(2):
            for i in range(count):
                d_loss[i] = (target + d_alpha[i] * d_loss[i]) / room[i]
                d_surplus[i] = (target - d_alpha[i] * d_surplus[i]) / alpha[i]
            for i in range(count):
                wanted[i] = 1 - margin[i] - d_loss[i] + d_surplus[i]
                work[i] = alpha[i] + weights[i] * wanted[i]
            project(signed, work, right)
            for row in range(1, size):
                right[row] -= beta[row]
            solve(lower, right, step)
            combine(step, signed, work)
            for i in range(count):
                d_alpha[i] = weights[i] * (wanted[i] - work[i])
            for i in range(count):
                d_loss[i] += loss[i] * (d_alpha[i] / room[i] - 1)
            for i in range(count):
                d_surplus[i] -= surplus[i] * (d_alpha[i] / alpha[i] + 1)
            # Positive floats order as their bits do, and only the maximum of integers vectorises.
            steepest = np.float64(0.995).view(np.int64)
            for i in range(count):
                dual = abs(d_alpha[i]) / (room[i] if d_alpha[i] > 0 else alpha[i])
                fall = max(dual, max(-d_loss[i] / loss[i], -d_surplus[i] / surplus[i]))
                steepest = max(steepest, np.float64(fall).view(np.int64))
            length = 0.995 / np.int64(steepest).view(np.float64)
            reached = 0.0
            for i in range(count):
                reached += (alpha[i] + length * d_alpha[i]) * (surplus[i] + length * d_surplus[i])
                reached += (room[i] - length * d_alpha[i]) * (loss[i] + length * d_loss[i])
            target = gap * (reached / (2 * count * gap)) ** 3
        for values, change in (
            (beta, step),
            (margin, work),
            (alpha, d_alpha),
            (loss, d_loss),
            (surplus, d_surplus),
        ):
            for i in range(len(values)):
                values[i] += length * change[i]
        for i in range(count):
            room[i] -= length * d_alpha[i]
    return beta, alpha


@kernel
def _score_held_out(x: Floats, y: Floats, training: Floats, out: Floats) -> None:
    scores = np.empty(len(y))
    combine(fit(x, y, training), x, scores)
    keep_held_out(scores, training, out)


@kernel
def unseen_scores(values: Floats, y: Floats, trainings: Floats, every_column: Bools) -> Floats:
    """Held-out scores, with the columns standardised anew in each fold."""
    scores = np.zeros(len(y))
    for fold in range(len(trainings)):
        x = with_intercept(standardised(values, trainings[fold])[0], every_column)
        _score_held_out(x, y, trainings[fold], scores)
    return scores


@kernel
def subset_scores(x: Floats, y: Floats, trainings: Floats, columns: Bools, tuning: Floats) -> Floats:
    scores = np.zeros((len(columns), len(y)))
    for subset in range(len(columns)):
        chosen = with_intercept(x, columns[subset])
        for fold in range(len(trainings)):
            _score_held_out(chosen, y, trainings[fold], scores[subset])
    return scores
