"""Clearance: do the correlations found in one half of the patients return in the other half?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radiomics_core.base.arrays import Ints
from radiomics_core.evaluation.splits import Shuffles, random_stream, stratified_splits
from radiomics_core.models.design import Design
from radiomics_core.solvers.columns import moments
from radiomics_core.solvers.screening import outcome_correlations
from radiomics_core.targets.target import Target


class Halves(NamedTuple):
    """Each feature's correlation with the outcome: a row per split."""

    first: NDArray[np.float32]
    second: NDArray[np.float32]


class HalfSplits:
    """A shuffle moves the features within scanner and leaves the outcome, so the same splits serve every one."""

    def __init__(self, design: Design, target: Target, count: int, seed: int) -> None:
        _, mean, variance = moments(design.values)
        self._values = (design.values - mean) / np.where(variance > 0, np.sqrt(variance), np.inf)
        self._shuffles, self._seed = Shuffles(design.scanner, design.patient), seed
        rng = random_stream(seed, "halves")
        first = stratified_splits(target.strata, design.scanner, design.patient, count, 0.5, rng)
        # The last row is everyone, from which the second halves follow by subtraction.
        member = self._member = np.vstack([first, np.ones(len(target))])
        # Correlations ignore a shift and a scale. These make a yes or no outcome 0 and 1, which saves a product.
        residuals = target.residuals()
        outcome = (residuals - residuals.min()) / np.ptp(residuals)
        above = self._above = outcome > 0
        self._above_member, self._other_member = member[:, above], member[:, ~above]
        self._weighted = None if (outcome[above] == 1).all() else member[:, above] * outcome[above]
        self._outcome_totals = member @ outcome, member @ outcome**2, member.sum(1)

    def observed(self) -> Halves:
        return self._correlate(np.arange(len(self._values)))

    def shuffled(self, index: int) -> Halves:
        return self._correlate(self._shuffles.draw(random_stream(self._seed, "clearance shuffle", index)))

    def _correlate(self, rows: Ints) -> Halves:
        values = self._values[rows]
        above = self._above_member @ values[self._above]
        products = above if self._weighted is None else self._weighted @ values[self._above]
        sums = above + self._other_member @ values[~self._above]
        totals = products, sums, self._member @ values**2, *self._outcome_totals
        first = outcome_correlations(*(total[:-1] for total in totals))
        second = outcome_correlations(*(total[-1] - total[:-1] for total in totals))
        return Halves(first.astype(np.float32), second.astype(np.float32))
