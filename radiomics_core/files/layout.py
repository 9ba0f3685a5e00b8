"""Finds the table in a grid of cells: its header, its patients, and which way round it lies."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.arrays import Bools
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import distinct
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.cohort.vocabulary import CLINICAL, ID, OUTCOME, SCANNER
from radiomics_core.files.damage import check_decimal_marks
from radiomics_core.files.extractors import slicer_table
from radiomics_core.files.grid import TEXT, Grid, Sheet, shapes
from radiomics_core.files.limits import check_shape
from radiomics_core.files.missing import is_doubtful, is_missing
from radiomics_core.files.totals import without_totals

_TOP = 60  # rows in which the header is looked for
_NUMBER = r"^[\[(]?[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?[\])%]?$"
_SUMMARY = re.compile(
    r"(?i)(grand )?(totals?|sum|summe|gesamt|mean|average|median|sd|std|min|max|count|n|合计):?"
)


class NoTable(InputError):
    """A sheet with no patients in it, which a workbook may well have beside its data."""


def find_table(grid: Grid, sheet: Sheet, spec: CohortSpec) -> Sheet:
    if len(grid.lines) < 2:
        raise NoTable(f"{sheet.label} has no patients: it needs a row of column names, and rows below it.")
    grid = _with_row_names(grid) if sheet.separator else grid
    given, turn = _option(spec.header_row, sheet), _option(spec.patients_in, sheet)
    if turn not in (None, "rows", "columns"):
        raise InputError(f"Patients are in rows or columns, not '{turn}'.")
    header = _header(grid) if given is None else _row_numbered(grid, given, sheet)
    if header:
        sheet = sheet.noting(f"the column names are in row {grid.lines[header]}; what is above was skipped.")
    if sheet.separator:
        sheet = _check_lengths(grid, header, sheet)
    below = grid.take(slice(header, None), grid.filled[header:].any(axis=0))
    if slicer := slicer_table(below, sheet.file):
        grid, header = slicer, 0
        sheet = sheet.noting("recognised as output of PyRadiomics in 3D Slicer.")
    elif turn == "columns" or (turn is None and _features_in_rows(below)):
        filled = below.filled.sum(axis=1)
        grid, header = below.take((filled > 1) | (np.arange(len(filled)) == 0)).turned(), 0
        sheet = sheet.noting("patients are in columns, so the table was turned.")
    elif given is None and grid.take([header]).matching(r"^-?\d+[.,]\d*[1-9]").mean() > 0.3:
        raise NoTable(
            f"{sheet.label} has no column names: row {grid.lines[header]} holds measurements. Add a header."
        )

    names = grid.row(header)
    if header and grid.lines[header - 1] + 1 == grid.lines[header] and grid.filled[header - 1].sum() > 1:
        names = _with_groups(names, grid.row(header - 1))
    body = grid.take(slice(header + 1, None))
    legend = _legend_rows(body)
    codes = body.take(legend).matching(r"(?s)(\d\s*=.*){2}|(=\s*\d.*){2}").sum(axis=0)
    if legend.any():
        sheet = sheet.noting(
            f"row {listed(map(str, body.lines[legend]))} is a legend or units, not a patient."
        )
    body = body.take(~legend)
    remarks = _remark_rows(body, grid.row(header))
    if remarks.any():
        lines = listed(map(str, body.lines[remarks]))
        sheet = sheet.noting(
            f"skipped {counted(remarks.sum(), 'row')} of footnotes, totals or headings: {lines}."
        )
    body = body.take(~remarks)
    if not len(body.lines):
        raise NoTable(f"{sheet.label} has no patients below its column names.")
    used = np.flatnonzero(body.filled.any(axis=0) | grid.filled[header]).tolist()
    check_shape(sheet.label, len(body.lines), len(used))
    if repeated := [name for name, count in Counter(map(_tidy, names)).items() if name and count > 1]:
        sheet = sheet.noting(f"repeated column names were numbered: {listed(repeated)}.")
    named = dict(zip(unique_names([names[index] for index in used]), used, strict=True))
    shared = ((body.at[1:] == body.at[:-1]) & body.filled[1:]).any(axis=0)
    if merged := [name for name, index in named.items() if shared[index]]:
        sheet = sheet.noting(f"a merged cell holds for each of its rows, in {listed(merged)}.")
    sheet = replace(
        sheet,
        columns={name: body.column(index) for name, index in named.items()},
        levels={name: [] for name, index in named.items() if codes[index]},
    )
    check_decimal_marks(sheet)
    return _with_scanners_filled(without_totals(sheet, body.lines))


def _with_scanners_filled(sheet: Sheet) -> Sheet:
    """Merged cells that were saved as text leave each scanner's name on its first patient alone."""
    for name, cells in sheet.columns.items():
        written = len(cells) - cells.null_count
        heads_rows = 1 < written <= len(cells) / 5 and cells[0].is_valid
        if heads_rows and name in SCANNER and pc.count_distinct(cells).as_py() == written:
            sheet = sheet.noting(
                f"{name} names each of its values once, which holds for the blank cells below it.",
                columns={**sheet.columns, name: pc.fill_null_forward(cells)},
            )
    return sheet


def unique_names(names: list[str]) -> list[str]:
    return distinct([_tidy(name) or f"Column {number}" for number, name in enumerate(names, 1)])


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _option(values: dict[str, str], sheet: Sheet) -> str | None:
    return values.get(sheet.label, values.get(sheet.file))


def _row_numbered(grid: Grid, given: str, sheet: Sheet) -> int:
    found = np.flatnonzero(grid.lines[:-1].astype(str) == given)
    if not len(found):
        raise NoTable(
            f"Row {given} of {sheet.label} cannot be the header: it is empty or has nothing below it."
        )
    return int(found[0])


def _with_row_names(grid: Grid) -> Grid:
    """R's write.table gives the first column no header cell at all."""
    padded = grid.at[:, -1] == 0
    if padded[0] and not padded[1:].any() and grid.filled[0, :-1].all() and grid.filled[1:, -1].any():
        at = grid.at.copy()
        at[0] = np.roll(at[0], 1)
        return replace(grid, at=at) if grid.at.shape[1] > 2 or grid.row(0)[0].isidentifier() else grid
    return grid


def _number_columns(top: Grid) -> tuple[Bools, Bools]:
    """Which cells are numbers, and which columns mostly are."""
    numbers = top.matching(_NUMBER)
    lower = slice(len(numbers) // 2, None)
    return numbers, numbers[lower].sum(axis=0) > top.filled[lower].sum(axis=0) / 2


def _header(grid: Grid) -> int:
    """Of the rows above the first patient, the first with nearly the most different names."""
    top = grid.take(slice(_TOP))
    numbers, numeric = _number_columns(top)
    width = top.filled.sum(axis=1)
    patients = (numbers[:, numeric].sum(axis=1) > numeric.sum() / 2) & (width > 0.7 * np.median(width))
    first = int(patients.argmax()) if patients.any() else len(width) - 1
    if not first or width[:first].max() <= min(width[first] / 2, width[first] - 2):
        return first  # the names are numbers, as when numbered patients are in columns
    names = np.array([len(set(top.row(index)) - {""}) for index in range(first)])
    best = int((names >= 0.75 * names.max()).argmax())
    if (
        best + 1 < first
        and names[best + 1] >= names[best]
        and (top.filled[best + 1] > top.filled[best])[1:].any()
    ):
        return best + 1  # the upper row has the gaps of merged group titles
    return best


def _check_lengths(grid: Grid, header: int, sheet: Sheet) -> Sheet:
    """A stray separator moves a row's values into the wrong columns."""
    lengths = (grid.at[header:] > 0).sum(axis=1)
    full = grid.filled[header:].sum(axis=1) > lengths[0] / 2
    long = full & grid.filled[header:, np.flatnonzero(grid.at[header])[-1] + 1 :].any(axis=1)
    if long.any():
        row = int(long.argmax())
        raise InputError(
            f"Row {grid.lines[header + row]} of {sheet.label} has {lengths[row]} cells, but there are {lengths[0]} "
            f"column names. Put quotation marks around any value that holds a {sheet.separator!r}."
        )
    short = full & (lengths < grid.filled[header].sum())
    if short.any():
        lines = listed(map(str, grid.lines[header:][short]))
        return sheet.noting(
            f"row {lines} has fewer cells than the header; its last values are taken as missing."
        )
    return sheet


def _features_in_rows(grid: Grid) -> bool:
    def variables(names: list[str]) -> int:
        known = (CLINICAL, OUTCOME, SCANNER, ID)
        return len(
            {re.sub(r"\d", "", n) for n in names if feature_family(n) or any(n in terms for terms in known)}
        )

    down = grid.take(slice(1, 200)).column(0).drop_null().to_pylist()
    if len(set(down)) < 0.9 * len(down):
        return False
    across = grid.row(0)[1:200]
    numbered = len(across) > 1 and all(re.search(r"\d", name) for name in across)
    features = sum(feature_family(name) is not None for name in down)
    if features > max(1, len(down) / 3) and not any(map(feature_family, across)):
        return True
    return numbered and variables(down) >= 2 and variables(across) <= 1 and grid.row(0)[0] not in SCANNER


def _with_groups(names: list[str], groups: list[str]) -> list[str]:
    """The row above names what the header leaves blank, and tells repeated names apart."""
    counts, group, full = Counter(map(_tidy, names)), "", []
    for name, above in zip(names, groups, strict=True):
        group = above or group
        full.append(f"{group}: {name}" if name and group and counts[_tidy(name)] > 1 else name or above)
    return full


def _legend_rows(body: Grid) -> Bools:
    """Rows straight below the header that have words where the patients have numbers, and no id."""
    legend = np.zeros(len(body.lines), bool)
    top = body.take(slice(_TOP))
    numbers, numeric = _number_columns(top)
    for index in range(min(3, len(legend) - 1)):
        row = top.row(index)
        words = [row[at] for at in np.flatnonzero(numeric & top.filled[index])]
        has_id = re.fullmatch(r"\S*\d\S*", row[0])
        if has_id or numbers[index].any() or all(is_missing(word) or is_doubtful(word) for word in words):
            break
        legend[index] = True
    return legend


def _remark_rows(body: Grid, header: list[str]) -> Bools:
    """Nearly empty rows of prose, summary rows at the end, and the header repeated."""
    remarks = np.zeros(len(body.lines), bool)
    if not len(remarks):
        return remarks
    width = body.filled.sum(axis=1)
    sparse = width <= min(3, width.max() / 2)
    start = int(body.filled[~sparse].any(axis=0).argmax())
    first = body.column(start).fill_null("").to_pylist()
    usual = set(shapes(body.column(start).filter(~sparse)).to_pylist())
    for index in np.flatnonzero(sparse).tolist():
        text = next(cell for cell in body.row(index) if cell) if body.filled[index].any() else ""
        if re.search(r"\s|:|^[*#`†]|^\D+$", text):
            remarks[index] = shapes(pa.array([text], TEXT))[0].as_py() not in usual
    counts = Counter(first)
    for index in reversed(np.flatnonzero(~remarks)):
        if not (
            _SUMMARY.fullmatch(first[index]) and counts[first[index]] == 1 and len(counts) > len(first) / 5
        ):
            break
        remarks[index] = True
    for index, text in enumerate(first):
        remarks[index] |= text == header[start] and body.row(index) == header
    return remarks
