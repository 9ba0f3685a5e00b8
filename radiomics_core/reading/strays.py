"""Tells by their values which columns do not belong among computed features.

How well a column predicts is never looked at.
"""

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools, Floats, Ints

ROW_NUMBER = "Its values look like a row number"
TYPED = "Its values look like a follow-up time or another typed number"
PROBABILITY = "Its values look like a predicted risk"
UNROUNDED = "It has more digits than the features, as if it came from elsewhere"

_SAMPLE = 300  # rows from which a column's look is judged
_FEWEST_ROWS = 20
_FULL_PRECISION = 4  # decimals
_SAVED_DIGITS = 10  # significant ones: a number with more was never rounded
_DAYS_IN = (7, 12, 30, 30.4, 30.44, 30.4375, 365, 365.25)  # what whole days or months get divided by
_RELATED, _UNRELATED = 0.6, 0.4  # rank correlations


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
    places = np.outer([0, 0.1, 0.9, 1], np.count_nonzero(~np.isnan(values), axis=0) - 1).astype(int)
    low, short, long, high = np.take_along_axis(np.sort(values, axis=0), places, axis=0)
    decimals = _decimals(values)
    rounder = decimals < np.median(decimals)
    share = (low >= 0) & (high <= 1) & (high - low > 0.3) & (decimals > 0)
    duration = (low >= 0) & (high > 1) & (long > 2.5 * short)
    typed = rounder & (decimals < 3) & (high > low) & ((low >= 0) | (decimals > 0))
    unrounded = duration & (decimals == _FULL_PRECISION)
    divided = unrounded.copy()
    divided[unrounded] = np.any(
        [_is_whole(values[:_FEWEST_ROWS, unrounded] * days) for days in _DAYS_IN], axis=0
    )
    typed |= _few(duration) | _few(divided)
    found = {
        UNROUNDED: _few(_never_rounded(values)),
        TYPED: _without_company(values, asked & typed, asked & duration & ~typed),
        PROBABILITY: _few(share) | _few(share & rounder),
    }
    reasons = {name: reason for reason, marked in found.items() for name in block.columns[asked & marked]}
    whole = block.columns[asked & (decimals == 0)]
    return reasons | {name: ROW_NUMBER for name in whole if _counts_rows(block[name])}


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


def _never_rounded(values: Floats) -> Bools:
    sizes = np.abs(values[:_FEWEST_ROWS])
    sizes = np.where(np.isfinite(sizes) & (sizes > 1e-100), sizes, 1)
    digits = sizes / 10 ** np.floor(np.log10(sizes) + 1 - _SAVED_DIGITS)
    return np.mean(np.abs(digits - digits.round()) > 1e-3, axis=0) > 0.5


def _few(marked: Bools) -> Bools:
    """A look that several of the block share says nothing."""
    return marked & (marked.sum() <= min(3, len(marked) / 4))


def _without_company(values: Floats, typed: Bools, durations: Bools) -> Bools:
    """Real features come in related groups, so a count of voxels or a whole-number maximum has company."""
    lone = np.zeros(len(typed), bool)
    if not (typed | durations).any():
        return lone
    ranks = pd.DataFrame(values).rank().to_numpy(float)
    centred = np.nan_to_num(ranks - (np.count_nonzero(~np.isnan(ranks), axis=0) + 1) / 2)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    # An unrounded duration stands out only where most columns follow one of their neighbours.
    follows = np.abs(np.sum(unit[:, 1:] * unit[:, :-1], axis=0)) >= _UNRELATED
    apart = ~(np.append(follows, False) | np.append(False, follows))
    for place in np.flatnonzero(typed | (durations & apart & (apart.mean() < 0.5))):
        correlations = np.abs(unit[:, place] @ unit)
        correlations[place] = 0
        lone[place] = correlations[~typed].max(initial=0) < (_RELATED if typed[place] else _UNRELATED)
    return lone


def _counts_rows(column: pd.Series) -> bool:
    """Whole numbers that never repeat, and are in order or too close together for that to be chance."""
    values = column.dropna()
    if len(values) < _FEWEST_ROWS or not values.is_unique:
        return False
    in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    return bool(in_order or values.max() - values.min() < len(values) * max(3, len(values) / 10))
