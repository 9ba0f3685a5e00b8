"""Normal scores as a short table of knots for each column, with straight lines between them and level ends.

A knot is the mean of at least five neighbouring values, so a table never amounts to its patients' values.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from radiomics_core.base.arrays import Floats
from radiomics_core.solvers.compile import kernel

MOST_KNOTS = 16
FEWEST_IN_A_KNOT = 5

# Row g - 1: the normal quantile at the middle of each of g equal groups.
_GROUPS = np.arange(1, MOST_KNOTS + 1)
_MIDDLES = ndtri((_GROUPS - 0.5) / _GROUPS[:, None])


class Knots(NamedTuple):
    """A row per column. A shorter table repeats its last knot, and a column with no known value has NaN."""

    at: Floats
    scores: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Missing values are skipped."""
        return cls(*_knots(np.sort(np.ascontiguousarray(values.T), axis=1), _MIDDLES))

    def apply(self, values: Floats) -> Floats:
        """As `np.interp` does, column by column. Missing values stay missing."""
        # The kernel checks no bounds, and the tables may come from a file.
        if not self.at.shape == self.scores.shape == (values.shape[1], MOST_KNOTS):
            raise ValueError("The tables of knots do not fit the columns.")
        return _interpolated(*(np.ascontiguousarray(part, float) for part in (values, self.at, self.scores)))


@kernel
def _knots(ordered: Floats, middles: Floats) -> tuple[Floats, Floats]:
    at, scores = np.empty((len(ordered), MOST_KNOTS)), np.empty((len(ordered), MOST_KNOTS))
    for column in range(len(ordered)):
        known = ordered.shape[1]
        while known > 1 and np.isnan(ordered[column, known - 1]):
            known -= 1
        groups = max(1, min(MOST_KNOTS, known // FEWEST_IN_A_KNOT))
        knot, tied = -1, 0
        for group in range(groups):
            start, stop = group * known // groups, (group + 1) * known // groups
            above = 0.0
            for index in range(start, stop):
                above += ordered[column, index] - ordered[column, start]
            mean = ordered[column, start] + above / (stop - start)
            if knot < 0 or mean > at[column, knot]:
                knot, tied = knot + 1, 0
                at[column, knot], scores[column, knot] = mean, 0.0
            tied += 1
            scores[column, knot] += (middles[groups - 1, group] - scores[column, knot]) / tied
        for later in range(knot + 1, MOST_KNOTS):
            at[column, later], scores[column, later] = at[column, knot], scores[column, knot]
    return at, scores


@kernel
def _interpolated(values: Floats, at: Floats, scores: Floats) -> Floats:
    result = np.empty(values.shape)
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value, passed = values[row, column], 0
            for knot in range(MOST_KNOTS):
                passed += at[column, knot] <= value
            low, high = max(passed - 1, 0), min(passed, MOST_KNOTS - 1)
            share = (value - at[column, low]) / (at[column, high] - at[column, low]) if high > low else 0.0
            score = scores[column, low] + share * (scores[column, high] - scores[column, low])
            result[row, column] = np.nan if np.isnan(value) else score
    return result
