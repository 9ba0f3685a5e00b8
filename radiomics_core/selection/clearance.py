"""Clearance: do the correlations found in one half of the patients return in the other half?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radiomics_core.base.arrays import Bools, Ints
from radiomics_core.evaluation.splits import random_stream, shuffle_within, stratified_splits
from radiomics_core.models.design import Design
from radiomics_core.solvers.columns import moments
from radiomics_core.solvers.screening import outcome_correlations


class Halves(NamedTuple):
    """Each feature's correlation with the outcome: a row per split."""

    first: NDArray[np.float32]
    second: NDArray[np.float32]


class HalfSplits:
    """A shuffle moves the features within scanner and leaves the outcome, so the same splits serve every one."""

    def __init__(self, design: Design, events: Bools, count: int, seed: int) -> None:
        _, mean, variance = moments(design.values)
        self._values = (design.values - mean) / np.where(variance > 0, np.sqrt(variance), np.inf)
        self._scanner, self._events, self._seed = design.scanner, events, seed
        first = stratified_splits(
            events, design.scanner, design.patient, count, 0.5, random_stream(seed, "halves")
        )
        # The last row is everyone, from which the second halves follow by subtraction.
        member = np.vstack([first, np.ones(len(events))])
        self._member, self._event_member, self._other_member = member, member[:, events], member[:, ~events]

    def observed(self) -> Halves:
        return self._correlate(np.arange(len(self._events)))

    def shuffled(self, index: int) -> Halves:
        return self._correlate(
            shuffle_within(self._scanner, random_stream(self._seed, "clearance shuffle", index))
        )

    def _correlate(self, rows: Ints) -> Halves:
        values = self._values[rows]
        event_sums = self._event_member @ values[self._events]
        sums = event_sums + self._other_member @ values[~self._events]
        totals = event_sums, sums, self._member @ values**2, self._event_member.sum(1), self._member.sum(1)
        first = outcome_correlations(*(total[:-1] for total in totals))
        second = outcome_correlations(*(total[-1] - total[:-1] for total in totals))
        return Halves(first.astype(np.float32), second.astype(np.float32))
