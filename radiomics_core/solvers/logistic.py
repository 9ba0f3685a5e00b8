"""Logistic regression on `x` with a first row of ones: maximum likelihood, and the ridge with C = 1."""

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
    sigmoid,
    solve,
    with_intercept,
)

# A column is aliased when the earlier ones leave less than this share of its variance.
ALIASED = 1e-11
# Bounds on gradient' Hessian^-1 gradient, the deviance that is left to gain.
NEWTON_TOLERANCE = 1e-8
RIDGE_TOLERANCE = 1e-9


@kernel
def maximum_likelihood(
    x: Floats, y: Floats, training: Floats, offset: Floats
) -> tuple[Floats, float, bool, int]:
    """Newton's method with step halving: coefficients (0 if aliased), deviance, separation and rank.

    Under separation the deviance settles while some log-odds still move by about 1 in each step.
    """
    lower = factorise(x, training, 0.0, ALIASED)
    kept, rank = np.empty(len(x), np.bool_), 0
    for row in range(len(x)):
        kept[row] = lower[row, row] > 0 and rank < dot(training, training)
        rank += kept[row]
    x = with_intercept(x[1:], kept[1:])
    beta, gradient, step = np.zeros(rank), np.empty(rank), np.empty(rank)
    log_odds, change, residual, weights = (
        np.empty(len(y)),
        np.zeros(len(y)),
        np.empty(len(y)),
        np.empty(len(y)),
    )
    for patient in range(len(y)):
        log_odds[patient] = offset[patient]
    deviance, moved = _deviance(log_odds, change, 0.0, y, training), 0.0
    for _ in range(100):
        for patient in range(len(y)):
            risk, no_risk = sigmoid(log_odds[patient]), sigmoid(-log_odds[patient])
            residual[patient] = training[patient] * (no_risk if y[patient] else -risk)
            weights[patient] = training[patient] * max(risk * no_risk, 1e-30)
        project(x, residual, gradient)
        solve(factorise(x, weights, 0.0, LOST_PIVOT), gradient, step)
        combine(step, x, change)
        length = 1.0
        trial = _deviance(log_odds, change, length, y, training)
        while trial > deviance + 1e-9 and length > 1e-40:
            length /= 2
            trial = _deviance(log_odds, change, length, y, training)
        deviance, moved = trial, 0.0
        for row in range(rank):
            beta[row] += length * step[row]
        for patient in range(len(y)):
            log_odds[patient] += length * change[patient]
            moved = max(moved, training[patient] * abs(change[patient]))
        if dot(gradient, step) < NEWTON_TOLERANCE:
            break
    coefficients, position = np.zeros(len(kept)), 0
    for row in range(len(kept)):
        if kept[row]:
            coefficients[row] = beta[position]
            position += 1
    return coefficients, deviance, moved > 0.5, rank


@kernel
def _deviance(log_odds: Floats, change: Floats, length: float, y: Floats, training: Floats) -> float:
    # Each factor lies between 1 and 2, so one logarithm serves a long run of them.
    total = 0.0
    for start in range(0, len(y), 512):
        product = 1.0
        for patient in range(start, min(start + 512, len(y))):
            wrong_way = (1 - 2 * y[patient]) * (log_odds[patient] + length * change[patient])
            total += training[patient] * max(wrong_way, 0.0)
            product *= sigmoid(abs(wrong_way)) if training[patient] else 1.0
        total -= np.log(product)
    return 2 * total


@kernel
def ridge_guide(x: Floats, patients: Floats) -> Floats:
    """The Hessian's factor at a typical weight. It knows no outcome, so the folds can share it."""
    weights = np.empty(len(patients))
    for patient in range(len(patients)):
        weights[patient] = 0.12 * patients[patient]
    return factorise(x, weights, 1.0, LOST_PIVOT)


@kernel
def ridge(x: Floats, y: Floats, training: Floats, log_odds: Floats, guide: Floats) -> Floats:
    """The coefficients, by conjugate gradients that `guide` preconditions.

    `log_odds` comes in as the offset and leaves as the fit.
    """
    size = len(x)
    beta, direction, guided = np.zeros(size), np.zeros(size), np.zeros(size)
    gradient, change = np.empty(size), np.zeros(len(y))
    residual, weights = np.empty(len(y)), np.empty(len(y))
    _advance(log_odds, change, 0.0, y, training, residual, weights)
    previous = np.inf
    for _ in range(1000):
        project(x, residual, gradient)
        for row in range(1, size):
            gradient[row] -= beta[row]
        overlap = dot(gradient, guided)
        solve(guide, gradient, guided)
        left = dot(gradient, guided)
        if left < RIDGE_TOLERANCE:
            break
        momentum, previous = max(0.0, (left - overlap) / previous), left
        if left + momentum * dot(gradient, direction) < 0.1 * left:
            momentum = 0.0
        for row in range(size):
            direction[row] = guided[row] + momentum * direction[row]
        combine(direction, x, change)
        slope = first_slope = dot(gradient, direction)
        pull, stiffness = dot(beta[1:], direction[1:]), dot(direction[1:], direction[1:])
        # Newton's method along the line, kept inside a bracket.
        length, low, high = 0.0, 0.0, np.inf
        for _ in range(60):
            curvature = stiffness + 1e-12 * first_slope
            for patient in range(len(y)):
                curvature += weights[patient] * change[patient] ** 2
            target = length + slope / curvature
            if not low < target < high:
                target = (low + high) / 2
            _advance(log_odds, change, target - length, y, training, residual, weights)
            length = target
            slope = dot(residual, change) - pull - length * stiffness
            if abs(slope) < 0.1 * first_slope:
                break
            low, high = (length, high) if slope > 0 else (low, length)
        for row in range(size):
            beta[row] += length * direction[row]
    return beta


@kernel
def _advance(
    log_odds: Floats,
    change: Floats,
    length: float,
    y: Floats,
    training: Floats,
    residual: Floats,
    weights: Floats,
) -> None:
    for patient in range(len(y)):
        log_odds[patient] += length * change[patient]
    for patient in range(len(y)):
        risk = sigmoid(log_odds[patient])
        residual[patient] = training[patient] * (y[patient] - risk)
        weights[patient] = training[patient] * risk * (1 - risk)


@kernel
def subset_scores(x: Floats, y: Floats, trainings: Floats, columns: Bools, tuning: Floats) -> Floats:
    """Held-out log-odds of the ridge for each subset of columns."""
    scores, patients = np.zeros((len(columns), len(y))), np.zeros(len(y))
    for fold in range(len(trainings)):
        for patient in range(len(y)):
            patients[patient] = max(patients[patient], trainings[fold, patient])
    for subset in range(len(columns)):
        chosen = with_intercept(x, columns[subset])
        guide = ridge_guide(chosen, patients)
        for fold in range(len(trainings)):
            log_odds = np.zeros(len(y))
            ridge(chosen, y, trainings[fold], log_odds, guide)
            keep_held_out(log_odds, trainings[fold], scores[subset])
    return scores
