"""The RBF SVM by SMO, with LIBSVM's second-order choice of pairs (Fan, Chen and Lin 2005) and tolerance.

Every fit starts from zero. A start from another fold's weights would carry a trace of the held-out
outcomes through the tolerance, and a search would find it.
"""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.compile import inlined, kernel
from radiomics_core.solvers.dense import Singles, decay, keep_held_out, with_intercept

TOLERANCE = 1e-3
MAX_STEPS = 1_000_000
# Added to the scores, whose size is far smaller, of the patients who cannot move in one direction.
BLOCKED = np.float32(1e30)


@kernel
def fill_similarities(x: Singles, gamma: float, out: Singles) -> None:
    """exp(-gamma * squared distance) between all patients, whose padded number is even."""
    size, count = x.shape
    odd = size % 4
    for p in range(0, count, 2):
        for i in range(count):
            out[p, i] = out[p + 1, i] = 0
        for row in range(odd):
            a, e = x[row, p], x[row, p + 1]
            for i in range(count):
                out[p, i] += _square(x[row, i] - a)
                out[p + 1, i] += _square(x[row, i] - e)
        for row in range(odd, size, 4):
            a, b, c, d = x[row, p], x[row + 1, p], x[row + 2, p], x[row + 3, p]
            e, f, g, h = x[row, p + 1], x[row + 1, p + 1], x[row + 2, p + 1], x[row + 3, p + 1]
            for i in range(count):
                s, t, u, v = x[row, i], x[row + 1, i], x[row + 2, i], x[row + 3, i]
                out[p, i] += _square(s - a) + _square(t - b) + _square(u - c) + _square(v - d)
                out[p + 1, i] += _square(s - e) + _square(t - f) + _square(u - g) + _square(v - h)
        for row in range(p, p + 2):
            for i in range(count):
                out[row, i] = decay(gamma * out[row, i])


@inlined
def _square(value: np.float32) -> np.float32:
    return value * value


@inlined
def _rank(value: np.float32) -> np.int32:
    """An integer that orders as the float does: the maximum of integers vectorises, that of floats not."""
    bits = np.float32(value).view(np.int32)
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@inlined
def _last_position(ranks: np.ndarray, rank: np.int32) -> int:
    position = np.int32(0)
    for index in range(len(ranks)):
        position = max(position, np.int32(index) if ranks[index] == rank else np.int32(0))
    return position  # type: ignore[return-value]


@kernel
def smo(similarity: Singles, y: Floats, training: Floats, cost: float) -> tuple[Floats, float, bool]:
    """Each patient's signed weight, the intercept, and whether the tolerance was reached."""
    count = len(y)
    weight, lowest, highest = np.zeros(count), np.empty(count), np.empty(count)
    # The score without its intercept, less the label of -1 or 1.
    error = np.empty(count, np.float32)
    no_fall, no_rise = np.empty(count, np.float32), np.empty(count, np.float32)
    ranks = np.empty(count, np.int32)
    for k in range(count):
        highest[k], lowest[k] = cost * training[k] * y[k], cost * training[k] * (y[k] - 1)
        error[k] = 1 - 2 * y[k]
        no_fall[k], no_rise[k] = BLOCKED * (lowest[k] == 0), BLOCKED * (highest[k] == 0)
    i = j = 0
    moved = top = bottom = np.float32(0)
    for _ in range(MAX_STEPS):
        best, least = _rank(-BLOCKED), _rank(BLOCKED)
        for k in range(count):
            value = error[k] = error[k] + moved * (similarity[j, k] - similarity[i, k])
            rank = ranks[k] = _rank(value - no_fall[k])
            best, least = max(best, rank), min(least, _rank(value + no_rise[k]))
        i = _last_position(ranks, best)
        # Ranking the bits of a rank gives back the float's.
        top, bottom = error[i], np.int32(_rank(np.int32(least).view(np.float32))).view(np.float32)
        if top - bottom < TOLERANCE:
            break
        best = np.int32(0)
        for k in range(count):
            gain = top - (error[k] + no_rise[k])
            gain = gain if gain > 0 else np.float32(0)
            curvature = np.float32(1) - similarity[i, k]
            curvature = curvature if curvature > np.float32(5e-13) else np.float32(5e-13)
            rank = ranks[k] = np.float32(gain * gain / curvature).view(np.int32)
            best = max(best, rank)
        j = _last_position(ranks, best)
        fall, rise = weight[i] - lowest[i], highest[j] - weight[j]
        step = min((top - error[j]) / max(2.0 - 2.0 * similarity[i, j], 1e-12), min(fall, rise))
        weight[i] = lowest[i] if step == fall else weight[i] - step
        weight[j] = highest[j] if step == rise else weight[j] + step
        no_fall[i], no_rise[i] = BLOCKED * (weight[i] <= lowest[i]), 0
        no_rise[j], no_fall[j] = BLOCKED * (weight[j] >= highest[j]), 0
        moved = np.float32(step)
    total, free = 0.0, 0
    for k in range(count):
        if lowest[k] < weight[k] < highest[k]:
            total, free = total + error[k], free + 1
    return weight, -total / free if free else -(top + bottom) / 2.0, top - bottom < TOLERANCE  # type: ignore


@kernel
def subset_scores(x: Singles, y: Floats, trainings: Floats, columns: Bools, tuning: Floats) -> Floats:
    """Held-out scores but for each fold's intercept. The folds share one matrix of similarities."""
    scores, similarity = np.zeros((len(columns), len(y))), np.empty((len(y), len(y)), np.float32)
    for subset in range(len(columns)):
        chosen = with_intercept(x, columns[subset])[1:]
        fill_similarities(chosen, 2.0 ** tuning[subset, 1] / max(len(chosen), 1), similarity)
        for fold in range(len(trainings)):
            weight = smo(similarity, y, trainings[fold], 2.0 ** tuning[subset, 0])[0]
            sums = np.zeros(len(y))
            for support in range(len(y)):
                share = weight[support]
                if share:
                    for patient in range(len(y)):
                        sums[patient] += share * similarity[support, patient]
            keep_held_out(sums, trainings[fold], scores[subset])
    return scores
