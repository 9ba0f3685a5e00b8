"""Normal scores as a short table of knots for each column, with straight lines between them and level ends.

A knot is the mean of at least five neighbouring values, so a table never amounts to its patients' values.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from radiomics_core.base.arrays import Floats, Ints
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

    def apply(self, values: Floats, columns: Ints | None = None) -> Floats:
        """As `np.interp` does, in `columns` or in all. Other columns and missing values stay as they are."""
        columns = np.arange(values.shape[1]) if columns is None else columns
        # The kernel checks no bounds, and the tables may come from a file.
        fit = self.at.shape == self.scores.shape == (len(columns), MOST_KNOTS)
        if not fit or columns.max(initial=-1) >= values.shape[1]:
            raise ValueError("The tables of knots do not fit the columns.")
        at, scores = (np.ascontiguousarray(table.T, float) for table in self)
        return _interpolated(np.ascontiguousarray(values, float), columns, at, scores)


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
def _interpolated(values: Floats, columns: Ints, at: Floats, scores: Floats) -> Floats:
    """As a sum of ramps, one between each two knots, which runs over many columns at once. Knots are rows here."""
    count = len(columns)
    starts, widths, slopes = np.zeros(at.shape), np.zeros(at.shape), np.zeros(at.shape)
    for knot in range(MOST_KNOTS - 1):
        for column in range(count):
            width = at[knot + 1, column] - at[knot, column]
            if width > 0:
                starts[knot, column], widths[knot, column] = at[knot, column], width
                slopes[knot, column] = (scores[knot + 1, column] - scores[knot, column]) / width
    result, own, total = values.copy(), np.empty(count), np.empty(count)
    for row in range(len(values)):
        for column in range(count):
            own[column], total[column] = values[row, columns[column]], scores[0, column]
        for knot in range(MOST_KNOTS - 1):
            for column in range(count):
                above, width = own[column] - starts[knot, column], widths[knot, column]
                above = above if above > 0 else 0.0
                total[column] += slopes[knot, column] * (above if above < width else width)
        for column in range(count):
            result[row, columns[column]] = np.nan if np.isnan(own[column]) else total[column]
    return result
