"""The answer to "does radiomics add?": a direct test, the held-out gain, and what gain is ruled out."""

from typing import Literal, Self

import numpy as np

from radiomics_core.analyses.study import Study
from radiomics_core.base.records import Record
from radiomics_core.evaluation.clusters import count_patients, one_row_each
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import Performance
from radiomics_core.pipeline.added_value import Bound, Unexplained, covariates_of, normal_scores
from radiomics_core.pipeline.patients import Patients

SIGNIFICANCE = 0.05
# An interval must be this much narrower than the gain, to exclude it four times in five.
_INTERVAL_MARGIN = (1.96 + 0.84) / 1.96
_FEWEST_MORE = 1.25

Answer = Literal["adds", "no-useful-gain", "inconclusive"]


class Gain(Record):
    held_out: Estimate  # with the direct test's p-value
    verdict: Answer
    highest: float  # the gain above which the data rule one out
    patients_needed: int | None  # to settle an inconclusive answer

    @classmethod
    def of(
        cls, full: Performance, baseline: Performance, test: tuple[float, Bound], patients: int, useful: float
    ) -> Self:
        """A Rad-score that was shrunk to nothing has a narrow interval, so that alone rules nothing out."""
        (p_value, bound), level = test, baseline.held_out()
        held_out = full.gain_over(baseline)._replace(p_value=p_value)
        # The weaker the baseline, the more the same signal adds to it.
        highest = max(bound.gain_over(level.low), held_out.high)
        if p_value < SIGNIFICANCE or highest < useful:
            verdict: Answer = "adds" if p_value < SIGNIFICANCE else "no-useful-gain"
            return cls(held_out=held_out, verdict=verdict, highest=highest, patients_needed=None)
        width = min(held_out.high - held_out.value, 0.5) * _INTERVAL_MARGIN / useful
        needed = max(bound.patients_to_rule_out(useful, level.value), patients * max(width**2, _FEWEST_MORE))
        return cls(
            held_out=held_out,
            verdict="inconclusive",
            highest=highest,
            patients_needed=int(float(f"{needed:.2g}")),
        )


def direct_test(study: Study, seed: int) -> tuple[float, Bound]:
    """The bound takes one row from each patient, since it assumes that rows are independent."""
    patients = study.patients
    kept = [name not in study.set_aside and name != patients.volume for name in patients.features]
    if not any(kept):
        return 1.0, Bound(0.0, 0.0)

    def unexplained(own: Patients) -> Unexplained:
        features = normal_scores(own.radiomic[:, kept], own.scanner)
        return Unexplained.of(covariates_of(own), features, own.target, own.patient)

    everyone = independent = unexplained(patients)
    if count_patients(patients.patient) < len(patients):
        independent = unexplained(
            patients.take(one_row_each(patients.patient, np.zeros_like(patients.patient)))
        )
    return everyone.p_value(seed), independent.bound()
