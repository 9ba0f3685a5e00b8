"""Does a model hold? Three answers, from tolerances that are fixed in advance. See docs/validation.md."""

import math
from typing import Literal, NamedTuple

from radiomics_core.evaluation.differences import Estimate, normal_estimate
from radiomics_core.targets.binary.discrimination import hanley_mcneil_variance

Answer = Literal["holds", "does-not-hold", "inconclusive"]

AUC_STEP = 0.05


class Tolerance(NamedTuple):
    """A figure holds if it is `accepted` and its interval stays inside the wider `limits`."""

    accepted: tuple[float, float]
    limits: tuple[float, float]


IN_THE_LARGE = Tolerance((-0.3, 0.3), (-0.5, 0.5))
SLOPE = Tolerance((0.7, 1.5), (0.4, 2.0))


class Check(NamedTuple):
    estimate: Estimate
    tolerance: Tolerance

    @property
    def is_too_low(self) -> bool:
        return self.estimate.high < self.tolerance.accepted[0]

    @property
    def is_too_high(self) -> bool:
        return self.estimate.low > self.tolerance.accepted[1]

    @property
    def answer(self) -> Answer:
        """A figure that is not defined settles nothing."""
        if self.is_too_low or self.is_too_high:
            return "does-not-hold"
        (least, most), (floor, ceiling) = self.tolerance
        value, low, high, _ = self.estimate
        return "holds" if least <= value <= most and floor <= low and high <= ceiling else "inconclusive"


class Checks(NamedTuple):
    auc: Check
    in_the_large: Check
    slope: Check

    @property
    def answer(self) -> Answer:
        answers = {check.answer for check in self}
        if "does-not-hold" in answers:
            return "does-not-hold"
        return "inconclusive" if "inconclusive" in answers else "holds"


def least_to_keep(auc: float, events: int, others: int) -> float:
    """Of a development AUC. That is an estimate too, so a loss within its own interval is forgiven."""
    error = math.sqrt(hanley_mcneil_variance(auc, (events + others) / 2, events * others))
    return min(auc - AUC_STEP, normal_estimate(auc, error).low)


def auc_tolerance(least: float) -> Tolerance:
    """However little is expected of a model, it must be shown to beat guessing."""
    limit = max(least - AUC_STEP, 0.5)
    return Tolerance((limit + AUC_STEP, 1.0), (limit, 1.0))
