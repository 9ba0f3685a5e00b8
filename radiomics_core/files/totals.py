"""Rows that sum up other rows. Their numbers give them away, whatever they are called."""

import warnings
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.phrases import listed
from radiomics_core.files.grid import Sheet, matches, shapes, spaced
from radiomics_core.files.numbers import POINT, decimal_mark, parse_number, plain_numbers, quick_numbers

_COLUMNS = 16  # looked at from the left, and as many again over the whole width
_MOST_IN_BLOCK = 8  # rows of statistics above or below the patients
_FEWEST = 5  # patients, where no label helps
_STALE = 0.05  # how far off a labelled sum may be, as when a patient was removed later
_UNLIKELY, _IMPOSSIBLE = 1e-3, 1e-6  # that a patient would agree so well


def without_totals(sheet: Sheet, lines: Ints) -> Sheet:
    """`lines` are the rows' numbers in the file."""
    if len(sheet) < 3:
        return sheet
    columns = list(sheet.columns.values())
    places = range(len(columns))
    sample = [columns[i] for i in sorted({*places[:_COLUMNS], *places[-3:], *spaced(len(places), _COLUMNS)})]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty and constant columns
        totals = _Rows(sample).totals()
    if not totals.any():
        return sheet
    return sheet.noting(
        f"row {listed(map(str, lines[totals]))} sums up other rows (a total, a mean or the like), and is no patient.",
        columns={name: cells.filter(~totals) for name, cells in sheet.columns.items()},
    )


class _Rows:
    """A patient's features may have been filled in with means, so a row's name sets how much proof is needed.

    A row with an id like the others goes only as an exact sum. A labelled one has words or a blank in its place.
    """

    def __init__(self, columns: list[pa.Array]) -> None:
        count = len(columns[0])
        ids = next(filter(_are_ids, [*columns[:5], *columns[-3:]]), None)
        if ids is None:
            self._with_id = self._labelled = np.zeros(count, bool)
        else:
            shape = shapes(ids).dictionary_encode().indices.to_numpy()
            self._labelled = ~matches(ids, r"\d")
            self._with_id = ~self._labelled & (np.bincount(shape)[shape] > max(1, count / 10))
        others = [cells for cells in columns if cells is not ids]
        if self._with_id.all():  # as in most tables. An exact sum shows in a few columns.
            others = [others[index] for index in spaced(len(others), 6)]
        self._values = _numbers(others, count)

    def totals(self) -> Bools:
        best = np.zeros(len(self._values), bool)
        sizes = np.sort(np.nan_to_num(np.abs(self._values)), axis=0)
        # Beside a sum of the others, the second largest value is small.
        if self._values.size and (not self._with_id.all() or (sizes[-1] > 2 * sizes[-2]).mean() > 1 / 4):
            for suspects in self._suspects():
                if suspects.any() and (~suspects).sum() >= 2:
                    best = max(best, self._confirmed(suspects), key=np.count_nonzero)
        return best

    def _suspects(self) -> Iterator[Bools]:
        """Sets of rows that may be no patients. A sum is found only when all such rows are set aside."""
        values, rows = self._values, np.arange(len(self._values))
        yield self._labelled
        yield ~self._with_id
        for size in range(1, 3 if self._with_id[[0, -1]].all() else _MOST_IN_BLOCK + 1):
            yield rows < size
            yield rows >= len(rows) - size
        spread = np.nanstd(values, axis=0)
        for target in (np.nansum(values, axis=0) / 2, np.nanmean(values, axis=0)):
            distance = np.nanmean(np.abs(values - target) / spread, axis=1)
            yield rows == np.nan_to_num(distance, nan=np.inf).argmin()

    def _confirmed(self, suspects: Bools) -> Bools:
        own, patients = self._values[suspects], self._values[~suspects]
        labelled, with_id = self._labelled[suspects], self._with_id[suspects]
        rounding, blur = _rounding(own), _blur(patients)
        outsized = np.abs(own) > np.fmax.reduce(np.abs(patients))

        def agrees(miss: Floats, chance: Floats | float) -> Bools:
            share = (~np.isnan(miss)).sum(axis=1) / (~np.isnan(own)).sum(axis=1)
            mostly = share >= np.where(labelled, 0.7, 1)
            return _chances(own, np.maximum(miss, rounding), patients, mostly) < chance

        found = np.zeros(len(own), bool)
        for total, count in _sums(patients, np.flatnonzero(suspects) - np.arange(len(own))):
            slack = np.where(outsized & labelled[:, None], _STALE * np.abs(total), 0)
            as_sum = _miss(own, total, rounding + blur * np.sqrt(count) + slack)
            as_mean = _miss(own, total / count, rounding + blur / np.sqrt(count))
            miss = np.where(with_id[:, None], as_sum, np.fmin(as_sum, as_mean))
            possible = count.max(axis=1) >= np.where(labelled, 2, _FEWEST)
            possible &= ~with_id | outsized.any(axis=1)
            found |= possible & agrees(miss, np.where(labelled, _UNLIKELY, _IMPOSSIBLE))
        possible = ~with_id if found.any() else labelled
        if (possible & ~found).any():
            chance = _UNLIKELY if found.any() else _IMPOSSIBLE
            for statistic in _other_statistics(patients):
                found |= possible & agrees(_miss(own, statistic, rounding + blur), chance)
        return np.isin(np.arange(len(suspects)), np.flatnonzero(suspects)[found])


def _are_ids(cells: pa.Array) -> bool:
    """Bare numbers that repeat or have gaps may as well be ages."""
    top = cells[:500]
    numbered = matches(top, r"\d") & ~matches(top, r"^-?\d*[.,]\d*[1-9]")
    least = 0.2 if matches(top, r"\pL").mean() > 1 / 2 else 0.9
    return bool(numbered.mean() > 1 / 2 and pc.count_distinct(top).as_py() > least * len(top))


def _sums(patients: Floats, places: Ints) -> Iterator[tuple[Floats, Floats]]:
    """For rows at these places: the sum and count of all patients, of the group above, and of the group below."""
    known = ~np.isnan(patients)
    edges = np.unique([0, *places, len(patients)])
    groups = [
        np.add.reduceat(part, edges[:-1]) for part in (np.where(known, patients, 0), known.astype(float))
    ]
    yield groups[0].sum(axis=0, keepdims=True), groups[1].sum(axis=0, keepdims=True)
    if len(edges) > 2:
        below = np.searchsorted(edges, places)
        for group in (below - 1, below):
            yield groups[0].take(group, axis=0, mode="clip"), groups[1].take(group, axis=0, mode="clip")


def _other_statistics(patients: Floats) -> list[Floats]:
    count, spread = (~np.isnan(patients)).sum(axis=0), np.nanstd(patients, axis=0, ddof=1)
    spreads = [spread, spread**2, spread / np.sqrt(count), np.nanstd(patients, axis=0)]
    return [count, *spreads, *np.nanpercentile(patients, [0, 25, 50, 75, 100], axis=0)]


def _miss(values: Floats, target: Floats, tolerance: Floats) -> Floats:
    """NaN where it is more than the tolerance."""
    miss = np.abs(values - target)
    return np.where(miss <= tolerance + 1e-5 * np.abs(target), miss, np.nan)


def _chances(own: Floats, miss: Floats, patients: Floats, rows: Bools) -> Floats:
    """For each of these rows, roughly the chance that a patient comes as close in all columns."""
    chances, patients = np.ones(len(own)), patients[spaced(len(patients), 500)]
    for row in np.flatnonzero(rows):
        distance = np.abs(patients - own[row])
        as_close = (distance <= miss[row]).sum(axis=0) / (~np.isnan(distance)).sum(axis=0)
        close = np.maximum(as_close, 2 * miss[row] / np.fmax.reduce(distance))
        missed = np.isnan(miss[row]) & ~np.isnan(own[row])
        chances[row] = np.fmin(close, 1)[~np.isnan(miss[row])].prod() * 5.0 ** missed.sum()
    return chances


def _rounding(values: Floats) -> Floats:
    """Half a unit of each value's last decimal."""
    scaled = values[..., None] * 10.0 ** np.arange(13)
    exact = np.abs(scaled - scaled.round()) <= 1e-12 * np.abs(scaled)
    return np.where(np.isnan(values), np.nan, 0.5 * 10.0 ** -(~exact).sum(axis=-1))


def _blur(patients: Floats) -> Floats:
    """How far each column may have been rounded after its sum was taken. The largest values lose the most."""
    sizes = np.nan_to_num(np.abs(patients[:100]))
    return np.where((sizes % 1).any(axis=0), 2 * np.median(_rounding(np.sort(sizes, axis=0)[-5:]), axis=0), 0)


def _numbers(columns: list[pa.Array], count: int) -> Floats:
    """Those columns that mostly hold numbers."""
    mark = decimal_mark(pa.concat_arrays([cells[:50] for cells in columns]), False) if columns else None
    found = []
    for cells in columns:
        values = quick_numbers(cells, mark or POINT)
        if values is None:
            values = plain_numbers(cells, mark or POINT)
            rest = np.isnan(values) & matches(cells, r"^\W?\d[^:/\pL]*$")
            if rest.sum() <= 200:  # a total is the likeliest to have its thousands marked
                values[rest] = [
                    parse_number(text, mark or POINT)[0] for text in cells.filter(rest).to_pylist()
                ]
        if np.isfinite(values).sum() > (count - cells.null_count) / 2:
            found.append(np.where(np.isfinite(values), values, np.nan))
    return np.array(found).reshape(len(found), count).T
