"""A loss that is as unlike the logistic as can be: Cox's, with Efron's ties. Rows come latest first."""

from typing import NamedTuple

import numpy as np

from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.lasso_loss import NullModel

# The rows of `curvature`. The last three are sums over a time's events of tied_share**k / at_risk**2.
EXPECTED, RISK, POWER_0, POWER_1, POWER_2 = range(5)


class CoxLoss(NamedTuple):
    times: np.ndarray
    events: np.ndarray

    @property
    def curvature_rows(self):
        return 5

    def row_order(self):
        return np.argsort(-self.times, kind="stable")

    @kernel
    def null_model(self, training, residual, curvature):
        loss = self.evaluate(training, np.zeros(len(residual)), residual, curvature)
        for row, weight in enumerate(training.weight):
            residual[row] = residual[row] / weight if weight else 0.0
        return NullModel(0.0, 0.0, loss)

    @kernel
    def evaluate(self, training, score, residual, curvature):
        copies, patients = training.copies, max(training.copies.sum(), 1.0)
        loss = _half_deviance(self, copies, score, curvature)
        for row in range(len(score)):
            residual[row] = (copies[row] * self.events[row] - curvature[EXPECTED, row]) / patients
            for part in (EXPECTED, POWER_0, POWER_1, POWER_2):
                curvature[part, row] /= patients
        return loss / patients

    @kernel
    def times_curvature(self, curvature, x, centre, scale, out):
        of_all, of_events = np.zeros(len(x)), np.zeros(len(x))
        at_risk = tied = 0.0
        for row in range(len(x)):
            term = curvature[RISK, row] * (x[row] - centre)
            at_risk, tied = at_risk + term, tied + self.events[row] * term
            if _ends_a_time(self, row):
                of_all[row] = curvature[POWER_0, row] * at_risk - curvature[POWER_1, row] * tied
                of_events[row] = curvature[POWER_1, row] * at_risk - curvature[POWER_2, row] * tied
                tied = 0.0
        _accumulate(self, curvature[RISK], of_all, of_events, out)
        for row in range(len(x)):
            out[row] = (curvature[EXPECTED, row] * (x[row] - centre) - out[row]) * scale

    @kernel
    def held_out_deviance(self, held_out, copies, score):
        """Verweij and van Houwelingen's: that of all the patients less that of the training patients."""
        training, unused = np.where(held_out, 0.0, copies), np.empty((5, len(score)))
        added = _half_deviance(self, copies, score, unused) - _half_deviance(self, training, score, unused)
        return 2 * added, copies.sum() - training.sum()


@kernel
def _ends_a_time(loss, row):
    return row == len(loss.times) - 1 or loss.times[row + 1] != loss.times[row]


@kernel
def _half_deviance(loss, copies, score, curvature):
    of_all, of_events = np.zeros(len(score)), np.zeros(len(score))
    total = at_risk = tied = events = 0.0
    curvature[:] = 0.0
    for row in range(len(score)):
        risk = curvature[RISK, row] = copies[row] * np.exp(score[row])
        at_risk += risk
        if loss.events[row]:
            tied, events, total = tied + risk, events + copies[row], total - copies[row] * score[row]
        if _ends_a_time(loss, row):
            for gone in range(int(events)):
                share = gone / events
                left = at_risk - share * tied
                total += np.log(left / (events - gone))
                of_all[row] += 1 / left
                of_events[row] += share / left
                term = 1 / (left * left)
                for power in range(3):
                    curvature[POWER_0 + power, row] += term
                    term *= share
            tied = events = 0.0
    _accumulate(loss, curvature[RISK], of_all, of_events, curvature[EXPECTED])
    return total


@kernel
def _accumulate(loss, risk, of_all, of_events, out):
    """Each row's risk times the sum of `of_all` up to its time, less that time's `of_events` for an event."""
    so_far = own = 0.0
    for row in range(len(out) - 1, -1, -1):
        if _ends_a_time(loss, row):
            so_far, own = so_far + of_all[row], of_events[row]
        out[row] = risk[row] * (so_far - loss.events[row] * own)
