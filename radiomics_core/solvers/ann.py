"""One hidden layer of ReLU units, trained by full-batch Adam on the log-loss with weight decay.

The loss and the starting weights are those of scikit-learn's MLPClassifier((10,), alpha=1). The rate is high
enough for a few steps, which keep a search quick, to reach the held-out AUC of its converged fit.

A network is one array with a row per unit: its bias, a weight per column, and its output weight.
A last row holds the output's bias.
"""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.dense import (
    Singles,
    combine,
    dot,
    keep_held_out,
    project,
    sigmoid,
    with_intercept,
)

UNITS = 10
STEPS = 50
RATE = 0.03


def draws_needed(columns: int) -> int:
    return (columns + 2) * UNITS + 1


@kernel
def train(x: Singles, y: Floats, training: Floats, draws: Floats) -> tuple[Singles, Singles]:
    """The network and every patient's log-odds. `draws` are at least `draws_needed` uniform values on (-1, 1)."""
    size, count = x.shape
    shape = (UNITS + 1, size + 1)
    network, gradient = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    momentum, energy = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    hidden = np.empty((UNITS, count), np.float32)
    log_odds, residual, passed = (
        np.empty(count, np.float32),
        np.empty(count, np.float32),
        np.empty(count, np.float32),
    )
    zero, share = np.float32(0), 1 / dot(training, training)
    shrinkage = np.float32(share)
    # Glorot's ranges. The draws go to the weights, then the biases, layer by layer.
    inner, outer = np.sqrt(6 / (size - 1 + UNITS)), np.sqrt(6 / (UNITS + 1))
    for unit in range(UNITS):
        for row in range(size):
            network[unit, row] = inner * draws[(row - 1) % size * UNITS + unit]
        network[unit, size] = outer * draws[size * UNITS + unit]
    network[UNITS, 0] = outer * draws[(size + 1) * UNITS]
    for step in range(1, STEPS + 2):
        for patient in range(count):
            log_odds[patient] = network[UNITS, 0]
        for unit in range(UNITS):
            combine(network[unit, :size], x, hidden[unit])
            output = network[unit, size]
            for patient in range(count):
                value = hidden[unit, patient]
                log_odds[patient] += output * (value if value > zero else zero)
        if step > STEPS:
            break
        total = zero
        for patient in range(count):
            residual[patient] = (
                share * training[patient] * (sigmoid(np.float64(log_odds[patient])) - y[patient])
            )
            total += residual[patient]
        gradient[UNITS, 0] = total
        for unit in range(UNITS):
            output, total = network[unit, size], zero
            for patient in range(count):
                value, error = hidden[unit, patient], residual[patient]
                error = error if value > zero else zero
                passed[patient] = output * error
                total += value * error
            project(x, passed, gradient[unit, :size])
            gradient[unit, size] = total
            for row in range(1, size + 1):
                gradient[unit, row] += shrinkage * network[unit, row]
        _adam(network.reshape(-1), gradient.reshape(-1), momentum.reshape(-1), energy.reshape(-1), step)
    return network, log_odds


@kernel
def _adam(weights: Singles, gradient: Singles, momentum: Singles, energy: Singles, step: int) -> None:
    stride = np.float32(RATE * np.sqrt(1 - 0.999**step) / (1 - 0.9**step))
    for index in range(len(weights)):
        momentum[index] += np.float32(0.1) * (gradient[index] - momentum[index])
        energy[index] += np.float32(0.001) * (gradient[index] * gradient[index] - energy[index])
        weights[index] -= stride * momentum[index] / (np.sqrt(energy[index]) + np.float32(1e-8))


@kernel
def subset_scores(
    draws: Floats, x: Singles, y: Floats, trainings: Floats, columns: Bools, tuning: Floats
) -> Floats:
    scores = np.zeros((len(columns), len(y)))
    for subset in range(len(columns)):
        chosen = with_intercept(x, columns[subset])
        for fold in range(len(trainings)):
            keep_held_out(train(chosen, y, trainings[fold], draws)[1], trainings[fold], scores[subset])
    return scores
