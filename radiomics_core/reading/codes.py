"""Numbers that stand for 'missing', such as an age of 999. The other values of the column tell."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.phrases import folded
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.cohort.vocabulary import ID, OUTCOME, SCANNER
from radiomics_core.files.grid import Sheet
from radiomics_core.files.missing import CODES

_FEWEST = 5  # other values, to judge by
_FEW_LEVELS = 12
_FAR = 5  # times the range of the other values
_AMONG_OTHERS = (999.0, 9999.0)


def missing_codes(
    names: list[str], block: Floats, sheet: Sheet, spec: CohortSpec
) -> Iterator[tuple[int, float, Bools]]:
    """Each column of `block` that has a code, the code, and its rows."""
    if len(block) <= _FEWEST:
        return
    ends = np.array([np.fmin.reduce(block), np.fmax.reduce(block)])
    suspect = np.isin(ends, list(CODES)).any(axis=0)
    for code in _AMONG_OTHERS:
        suspect |= np.count_nonzero(block == code, axis=0) >= _FEWEST
    found = {
        (index, code): block[:, index] == code
        for index in np.flatnonzero(suspect).tolist()
        if not _holds_levels(names[index], block[:, index], sheet, spec)
        for code in _codes_in(block[:, index], feature_family(names[index]) is not None)
    }
    for code, columns in Counter(code for _, code in found).items():
        per_row = np.sum([rows for (_, own), rows in found.items() if own == code], axis=0)
        # A patient with the code in much of the row has it also where it could pass for a value.
        failed = per_row >= max(3, len(names) / 3)
        in_failed = (block[failed] == code).any(axis=0)
        for index, name in enumerate(names):
            if (index, code) in found:
                if columns > 1 or per_row.sum() > 1 or not feature_family(name):
                    yield index, code, found[index, code]
            elif in_failed[index] and feature_family(name):
                yield index, code, failed & (block[:, index] == code)


def _holds_levels(name: str, values: Floats, sheet: Sheet, spec: CohortSpec) -> bool:
    """There a 9 or 99 is a level like any other, and what it means for the outcome is settled with the outcome."""
    chosen = (*spec.categorical, spec.outcome, spec.scanner, spec.patient, spec.spread, *spec.external)
    if name in sheet.levels or folded(name) in {folded(other) for other in chosen if other}:
        return True
    if name in SCANNER or name in ID:
        return not feature_family(name)
    return name in OUTCOME and len(np.unique(values)) <= _FEW_LEVELS


def _codes_in(column: Floats, is_feature: bool) -> list[float]:
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    coded = np.isin(values, list(CODES))
    if coded.all():
        return []
    first, last = np.flatnonzero(~coded)[[0, -1]]
    # Of several codes at one end, as in 97, 998, 999, the inner ones may be real values.
    low = next((end for end in range(first, 0, -1) if _below(values, counts, end, last + 1)), 0)
    high = next(
        (end for end in range(last + 1, len(values)) if _above(values, counts, low, end, is_feature)),
        len(values),
    )
    codes = [*values[:low], *values[high:]]
    if not is_feature:
        piled = counts >= max(_FEWEST, 0.02 * counts.sum(), 4 * counts[~coded & (values != 0)].max(initial=0))
        many = len(values) > _FEW_LEVELS
        codes += [code for code in values[piled] if many and code in _AMONG_OTHERS and code not in codes]
    return codes


def _below(values: Floats, counts: Ints, start: int, end: int) -> bool:
    """Whether the values before `start` are codes, beside those from there to `end`."""
    code, rest = values[start - 1], values[start:end]
    if code > 0 or counts[start:end].sum() < _FEWEST or len(rest) < 2:
        return False
    if code < -9 and rest[0] - code > _FAR * np.ptp(rest):
        return True
    if code == -1:  # also the step before 0, on a scale or in days
        return bool(rest[0] >= 0 and counts[:start].sum() > 2 and (rest[0] > 1 or (rest % 1).any()))
    return rest[0] >= 0 and (code < -9 or counts[:start].max() > 1)


def _above(values: Floats, counts: Ints, start: int, end: int, is_feature: bool) -> bool:
    """Whether the values from `end` on are codes, beside those from `start` to there."""
    code, rest, count = values[end], values[start:end], counts[end:].sum()
    if code < 0 or counts[start:end].sum() < _FEWEST or len(rest) < 2:
        return False
    gap = (code - rest[-1]) / np.ptp(rest)
    if code == 9:  # a count thins out towards its end, and a code does not
        thinned = count < max(3, counts[end - 1] / 10) or counts[end - 1] < 3
        return not is_feature and np.isin(rest, range(5)).all().item() and not thinned
    if is_feature:
        return gap > _FAR or (count > 2 and gap > 1)
    return gap > _FAR or (count > 2 and gap > 1 / 2)
