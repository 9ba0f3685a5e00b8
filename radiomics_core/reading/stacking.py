"""Which sheets of a workbook are data, and which tables continue one another with more patients."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.phrases import folded, listed
from radiomics_core.cohort.vocabulary import CLINICAL, OUTCOME
from radiomics_core.files.grid import TEXT, Sheet
from radiomics_core.files.layout import unique_names
from radiomics_core.files.limits import check_shape
from radiomics_core.reading.ids import ids_of, unpadded


def data_sheets(sheets: list[Sheet]) -> list[Sheet]:
    """The fullest sheet, and those with its columns or its patients."""
    main = max(sheets, key=lambda sheet: sum(len(c) - c.null_count for c in sheet.columns.values()))
    alike = [sheet for sheet in sheets if _same_columns(sheet, main) and _numbered(sheet) >= _numbered(main)]
    patients = {unpadded(name) for sheet in alike for name in ids_of(sheet)}
    return [
        sheet
        for sheet in sheets
        if any(sheet is other for other in alike)
        or len(patients.intersection(map(unpadded, ids_of(sheet)))) > len(sheet) / 2
    ]


def stacked(sheets: list[Sheet]) -> list[Sheet]:
    groups: list[list[Sheet]] = []
    for sheet in sheets:
        group = next((group for group in groups if _continues(sheet, group[0])), None)
        if group is None:
            groups.append([sheet])
        else:
            group.append(sheet)
    return [_stack(group) if len(group) > 1 else group[0] for group in groups]


def _numbered(sheet: Sheet) -> bool:
    """A sheet that explains the columns has their names too, but words where the ids should be."""
    return any(character.isdigit() for name in ids_of(sheet) for character in name)


def _same_columns(one: Sheet, other: Sheet) -> bool:
    ours, theirs = set(map(folded, one.columns)), set(map(folded, other.columns))
    return len(ours & theirs) >= 0.7 * len(ours | theirs)


def _continues(sheet: Sheet, first: Sheet) -> bool:
    """The same columns for the same patients are a second scan, unless the patients' own facts differ."""
    if not _same_columns(sheet, first):
        return False
    ours, theirs = (
        {unpadded(name): row for row, name in enumerate(s.columns[s.id].to_pylist()) if name} if s.id else {}
        for s in (sheet, first)
    )
    both = [name for name in ours if name in theirs]
    if len(both) <= min(len(sheet), len(first)) / 2:
        return True
    rows, first_rows = [ours[name] for name in both], [theirs[name] for name in both]
    return any(
        pc.not_equal(cells.take(rows), first.columns[name].take(first_rows)).true_count  # a blank is no fact
        for name, cells in sheet.columns.items()
        if name in first.columns and (name in CLINICAL or name in OUTCOME)
    )


def _stack(sheets: list[Sheet]) -> Sheet:
    first = sheets[0]
    one_file = all(sheet.file == first.file for sheet in sheets)
    names: dict[str, str] = {}
    parts = []
    for sheet in sheets:
        part = {}
        for name, cells in sheet.columns.items():
            shared = first.id if name == sheet.id and first.id else names.setdefault(folded(name), name)
            part[name if shared in part else shared] = cells
        parts.append(part)
    every = list(dict.fromkeys(name for part in parts for name in part))
    check_shape(first.file, sum(map(len, sheets)), len(every))
    columns = {
        name: pa.concat_arrays(
            [p.get(name, pa.nulls(len(s), TEXT)) for p, s in zip(parts, sheets, strict=True)]
        )
        for name in every
    }
    source = unique_names([*every, "Sheet" if one_file else "Source file"])[-1]
    titles = [sheet.title if one_file else sheet.label for sheet in sheets]
    if max(map(len, sheets)) > 1:  # a file for each patient says nothing about groups
        columns[source] = pa.array(
            [t for t, s in zip(titles, sheets, strict=True) for _ in range(len(s))], TEXT
        )
    notes = [note for sheet in sheets for note in sheet.notes]
    notes.append(
        f"{listed(titles)} have the same columns and were stacked"
        + (f"; the column {source} tells them apart." if source in columns else ".")
    )
    if partial := [name for name in every if not all(name in part for part in parts)]:
        notes.append(f"Not in all the stacked tables, and missing for the others: {listed(partial)}.")
    levels = {name: order for sheet in reversed(sheets) for name, order in sheet.levels.items()}
    return replace(first, title="", columns=columns, levels=levels, notes=tuple(notes))
