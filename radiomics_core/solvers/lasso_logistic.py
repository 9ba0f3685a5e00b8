"""The LASSO's loss for a yes-or-no outcome: scores are log-odds."""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.compile import inlined, kernel
from radiomics_core.solvers.dense import Reals, decay, dot
from radiomics_core.solvers.lasso_loss import NullModel, Training

# No patient adds more to the held-out deviance than one whose outcome was given this probability.
LEAST_PROBABILITY = 1e-5


class LogisticLoss(NamedTuple):
    events: Reals

    @property
    def curvature_rows(self) -> int:
        return 1

    def row_order(self) -> Ints:
        return np.arange(len(self.events))

    @kernel
    def null_model(self, training: Training, residual: Floats, curvature: Floats) -> NullModel:
        rate = _bounded(dot(training.copies, self.events) / max(training.copies.sum(), 1.0))
        for row in range(len(residual)):
            residual[row] = self.events[row] - rate
            curvature[0, row] = training.weight[row] * rate * (1 - rate)
        loss = -rate * np.log(rate) - (1 - rate) * np.log(1 - rate)
        return NullModel(np.log(rate / (1 - rate)), rate * (1 - rate), loss)

    @inlined
    def evaluate(self, training: Training, score: Floats, residual: Floats, curvature: Floats) -> float:
        events, weight, loss = self.events, training.weight, 0.0
        for row in range(len(score)):
            log_odds = score[row]
            odds = decay(abs(log_odds))
            larger = 1 / (1 + odds)
            residual[row] = weight[row] * (events[row] - (larger if log_odds > 0 else 1 - larger))
            curvature[0, row] = weight[row] * (odds * larger * larger + 1e-9)
            loss += weight[row] * (_log1p(odds) + ((log_odds > 0) - events[row]) * log_odds)
        return loss

    @inlined
    def times_curvature(self, curvature: Floats, x: Floats, centre: float, scale: float, out: Floats) -> None:
        for row in range(len(out)):
            out[row] = curvature[0, row] * (x[row] - centre) * scale

    @inlined
    def held_out_deviance(self, held_out: Bools, copies: Floats, score: Floats) -> tuple[float, float]:
        deviance = patients = 0.0
        for row in range(len(score)):
            if held_out[row]:
                probability = _bounded(1 / (1 + np.exp(-score[row] if self.events[row] else score[row])))
                deviance -= 2 * copies[row] * np.log(probability)
                patients += copies[row]
        return deviance, patients


@inlined
def _bounded(probability: float) -> float:
    return min(max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)


@inlined
def _log1p(value: float) -> float:
    """log(1 + value) for a value from 0 to 1, as a series that vectorises."""
    ratio, series = value / (2 + value), 0.0
    for term in range(12, -1, -1):
        series = series * (ratio * ratio) + 1 / (2 * term + 1)
    return 2 * ratio * series
