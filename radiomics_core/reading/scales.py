"""Measurements that are not written as the rest of their column is: beyond a limit, or in another unit."""

import re

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.files.numbers import parse_number

_BOUND = re.compile(r"(?:([<≤⩽＜≦])|[>≥⩾＞≧])=?\s*(.+)")
_FEW_FRACTIONS = 5


def at_limit(text: str, mark: str, known: Floats) -> tuple[float, str] | None:
    """What '<0.1' or '>100' stands for, and its unit. A limit of measurement has few values beyond it."""
    bound = _BOUND.fullmatch(text)
    if not bound:
        return None
    limit, unit = parse_number(bound[2], mark)
    beyond = known < limit if bound[1] else known > limit
    if np.isnan(limit) or (unit != "%" and beyond.mean() > 1 / 3):
        return None
    return limit / 2 if bound[1] and limit > 0 else limit, unit


def on_one_scale(values: Floats, unit: str, marked: Bools) -> Floats:
    """`marked` are the cells that state the unit. The others need not be in it."""
    if unit == "%":
        return _as_fractions(values, marked)
    bare, stated = values[~marked & (values > 0)], values[marked & (values > 0)]
    if not 1 < len(stated) < len(bare) / 2:
        return values
    outside = stated.min() > bare.max() or stated.max() < bare.min()
    if outside and not 1 / 5 < np.median(stated) / np.median(bare) < 5:
        return np.where(marked, np.nan, values)
    return values


def _as_fractions(values: Floats, marked: Bools) -> Floats:
    """Excel stores 43% as 0.43, but a typed '85 %' as text, and 85 in a plain cell as 85."""
    sizes = np.abs(values)
    large = ~marked & (sizes > 1)
    fractions = np.unique(sizes[~marked & (sizes > 0) & (sizes < 1)])
    if len(fractions) >= _FEW_FRACTIONS and not (sizes[large] % 1).any():
        marked = marked | large
    bare, stated = sizes[~marked & (sizes > 0)], sizes[marked & (sizes > 0)]
    # Ten times is halfway, in ratio, between the same scale and a hundred times.
    if len(fractions) and len(stated) and bare.max() < 2 and np.median(stated) > 10 * np.median(bare):
        return np.where(marked, values / 100, values)
    return values
