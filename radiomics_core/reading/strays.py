"""Tells by their values which columns do not belong among computed features.

How well a column predicts is never looked at.
"""

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools, Floats, Ints

ROW_NUMBER = "Its values look like a row number"
TYPED = "Its values look like a follow-up time or another typed number"
PROBABILITY = "Its values look like a predicted risk"

_SAMPLE = 400  # rows from which a column's look is judged
_FEWEST_ROWS = 20
_FULL_PRECISION = 4  # decimals
_DAYS_IN = (7, 12, 30, 30.4, 30.44, 30.4375, 365, 365.25)  # what whole days or months get divided by
_RELATED, _UNRELATED = 0.6, 0.4  # rank correlations
_AT_ONCE = 500  # columns


def look_computed(columns: pd.DataFrame, leniently: bool) -> bool:
    """Whether most have more digits than people type."""
    values = _sample(columns)
    decimals = _decimals(values)
    enough = np.where(leniently | (np.fmax.reduce(np.abs(values)) >= 10), 2, 3)
    return bool(np.mean(decimals >= enough) >= 0.5)


def strays(block: pd.DataFrame, doubtful: set[str]) -> dict[str, str]:
    """Those of the `doubtful` columns that stand out from the block, each with the reason."""
    if len(block) < _FEWEST_ROWS:
        return {}
    values, asked = _sample(block), block.columns.isin(doubtful)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    decimals = _decimals(values)
    rounder = decimals < np.median(decimals)
    share = (low >= 0) & (high <= 1) & (high - low > 0.3) & (decimals > 0)
    duration = (low >= 0) & (high > 1) & (high > 5 * low)
    divided = np.any([_is_whole(values * days) for days in _DAYS_IN], axis=0) & (decimals == _FULL_PRECISION)
    typed = rounder & (decimals < 3) & (high > low) & ((low >= 0) | (decimals > 0))
    typed |= _few(duration) | _few(duration & divided)

    # Real features come in related groups, so a count of voxels or a whole-number maximum has company.
    company = _company(values, asked & (typed | duration), ~(asked & typed))
    lone = company < _RELATED
    unrelated = duration & (company < _UNRELATED) & (np.sum(lone & ~typed) <= duration.sum() / 4)
    counting = np.array(
        [places == 0 and _counts_rows(block[name]) for name, places in zip(block, decimals, strict=True)]
    )
    found = {
        TYPED: (typed & lone) | unrelated,
        PROBABILITY: _few(share) | _few(share & rounder),
        ROW_NUMBER: counting,
    }
    return {name: reason for reason, marked in found.items() for name in block.columns[asked & marked]}


def filled_by_outcome(columns: pd.DataFrame, events: Floats) -> list[str]:
    """Columns that are filled in for the patients with the event and hardly any others, or the reverse."""
    filled = columns.notna()
    groups = [filled[events == kind] for kind in (0, 1)]
    if min(map(len, groups)) < _FEWEST_ROWS / 2:
        return []
    shares = np.array([group.mean() for group in groups])
    return list(columns.columns[(shares.min(axis=0) <= 0.05) & (shares.max(axis=0) >= 0.5)])


def _sample(columns: pd.DataFrame) -> Floats:
    return columns.iloc[:: -(-len(columns) // _SAMPLE)].to_numpy(float)


def _is_whole(values: Floats) -> Bools:
    off = np.abs(values - values.round()) > np.minimum(1e-9 * np.abs(values), 1e-4)
    return np.count_nonzero(off, axis=0) == 0


def _decimals(values: Floats) -> Ints:
    return np.sum([~_is_whole(values * 10**places) for places in range(_FULL_PRECISION)], axis=0)


def _few(marked: Bools) -> Bools:
    """A look that several of the block share says nothing."""
    return marked & (marked.sum() <= min(3, len(marked) / 4))


def _company(values: Floats, measured: Bools, others: Bools) -> Floats:
    """Each `measured` column's strongest rank correlation with one of the `others`. NaN for the rest."""
    company, places = np.full(len(measured), np.nan), np.flatnonzero(measured)
    if not len(places):
        return company
    ranks = pd.DataFrame(values).rank()
    centred = (ranks - ranks.mean()).fillna(0).to_numpy(float)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    for some in np.array_split(places, -(-len(places) // _AT_ONCE)):
        correlations = np.abs(unit[:, some].T @ unit)
        correlations[np.arange(len(some)), some] = 0
        company[some] = correlations[:, others].max(axis=1, initial=0)
    return company


def _counts_rows(column: pd.Series) -> bool:
    """Whole numbers that never repeat, and are in order or too close together for that to be chance."""
    values = column.dropna()
    if len(values) < _FEWEST_ROWS or not values.is_unique:
        return False
    in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    return bool(in_order or values.max() - values.min() < len(values) * max(3, len(values) / 10))
