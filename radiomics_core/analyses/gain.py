"""The answer to "does radiomics add?": a direct test, the held-out gain, and what gain is ruled out."""

from functools import partial
from typing import Literal, Self

from radiomics_core.analyses.direct_test import DirectTest
from radiomics_core.base.records import Record
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import Performance

SIGNIFICANCE = 0.05
# An interval must be this much narrower than the gain, to exclude it four times in five.
_INTERVAL_MARGIN = (1.96 + 0.84) / 1.96
_FEWEST_MORE = 1.25

Answer = Literal["adds", "no-useful-gain", "inconclusive"]


class Gain(Record):
    held_out: Estimate  # with the direct test's p-value
    verdict: Answer
    highest: float  # the gain above which the data rule one out
    patients_needed: int | None = None  # to settle an inconclusive answer
    allowed_for: list[str]
    bends: bool

    @classmethod
    def of(
        cls, full: Performance, baseline: Performance, test: DirectTest, patients: int, useful: float
    ) -> Self:
        """A Rad-score that was shrunk to nothing has a narrow interval, so that alone rules nothing out."""
        level, p_value = baseline.held_out(), test.p_value
        held_out = full.gain_over(baseline)._replace(p_value=p_value)
        # The weaker the baseline, the more the same signal adds to it.
        highest = 1 - level.low if test.bends else max(test.bound.gain_over(level.low), held_out.high)
        found = partial(
            cls, held_out=held_out, highest=highest, allowed_for=test.allowed_for, bends=test.bends
        )
        if p_value < SIGNIFICANCE:
            return found(verdict="adds")
        if highest < useful:
            return found(verdict="no-useful-gain")
        width = min(held_out.high - held_out.value, 0.5) * _INTERVAL_MARGIN / useful
        needed = max(
            test.bound.patients_to_rule_out(useful, level.value), patients * max(width**2, _FEWEST_MORE)
        )
        return found(verdict="inconclusive", patients_needed=int(float(f"{needed:.2g}")))
