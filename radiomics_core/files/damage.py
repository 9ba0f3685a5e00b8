"""Numbers that a spreadsheet has ruined, and that no reading can restore."""

import re

import numpy as np
import pyarrow as pa

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.families import feature_family
from radiomics_core.files.grid import Sheet, matches, spaced
from radiomics_core.files.missing import CODES

_ROWS, _COLUMNS = 100, 60  # the damage is never to one cell, so a sample shows it
_INTACT = r"^-?(0[.,]\d{3,}|\d+[.,]\d{4,})$"
_WHOLE = r"^-?[1-9](\d{3,}|\d{0,2}([.,]\d{3}){2,}|([.,]\d+)?[eE]\+?1[1-9])$"
_ONE_GROUP = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_ABOVE_ONE = r"^-?[1-9][\d.,]*$"
_MOST_DIGITS = 14  # that a spreadsheet keeps


def check_decimal_marks(sheet: Sheet) -> None:
    """Where points separate thousands, Excel takes 1.026352 for 1026352, and leaves 0.753833 as it is."""
    every, rows = list(sheet.columns), spaced(len(sheet), _ROWS)
    names = [every[index] for index in spaced(len(every), _COLUMNS)]
    cells = pa.concat_arrays([sheet.columns[name].take(rows) for name in names])
    intact, whole, one_group, above_one = (
        matches(cells, pattern).reshape(len(names), -1)
        for pattern in (_INTACT, _WHOLE, _ONE_GROUP, _ABOVE_ONE)
    )
    only_small = np.count_nonzero(intact & above_one, axis=1) == 0
    large = whole | (one_group & only_small[:, None])
    if not large.any() or not intact.any():
        return
    texts = np.array(cells.to_pylist(), object).reshape(intact.shape)
    between = above_one & ~intact & ~large
    for index in np.flatnonzero(intact.any(axis=1) & (large.sum(axis=1) > 4 * between.sum(axis=1))):
        kept = texts[index, intact[index]]
        # Beside 0.753, a 1.026 is as it should be.
        lost = texts[index, large[index] if _decimals(kept) > 3 else whole[index]]
        if 4 * (above_one[index] & ~intact[index]).sum() < 5 * len(lost) and _lost_marks(lost, kept):
            raise _refusal(sheet, f"{names[index]} has {kept[0]} beside {lost[0]}")

    # No column need have values on both sides of 1. But then only an energy is both whole and that large.
    kept = texts[intact][:_ROWS]
    if only_small.all() and _decimals(kept) >= 6:
        ruined = [
            index
            for index in np.flatnonzero(whole.sum(axis=1) > len(rows) / 2)
            if feature_family(names[index])
            and "energy" not in names[index].lower()
            and _lost_marks(texts[index, whole[index]], kept)
        ]
        if len(ruined) > 1:
            example = texts[ruined[0], whole[ruined[0]]][0]
            raise _refusal(sheet, f"{names[ruined[0]]} has {example}, and only numbers below 1 have decimals")


def _decimals(texts: np.ndarray) -> float:
    return min(float(np.median([len(re.split("[.,]", text)[1]) for text in texts])), _MOST_DIGITS)


def _lost_marks(lost: np.ndarray, kept: np.ndarray) -> bool:
    """Whether the `lost` numbers are as large as the `kept` ones would be without their decimal marks."""
    sizes = {abs(float(t.replace(",", ".") if "e" in t.lower() else re.sub("[.,]", "", t))) for t in lost}
    sizes = {size for size in sizes - CODES if size % 100 or size > 1e11}  # not merely rounded
    if len(sizes) < 3:
        return False
    largest_kept = max(abs(float(text.replace(",", "."))) for text in kept)
    return bool(np.median(list(sizes)) >= 10 ** _decimals(kept) and min(sizes) > 30 * largest_kept)


def _refusal(sheet: Sheet, evidence: str) -> InputError:
    return InputError(
        f"Numbers in {sheet.label} have lost their decimal point: {evidence}. Excel does this to values above 1 "
        "when it opens a file whose decimal mark is not its own (point or comma). They cannot be restored: use "
        "the file as it was before Excel saved it."
    )
