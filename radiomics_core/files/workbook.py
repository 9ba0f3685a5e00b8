"""Excel workbooks."""

import io
import re
import zipfile
from bisect import bisect_left
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.files.grid import Grid
from radiomics_core.files.limits import MARGIN, check_bytes, check_cells, check_shape

_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?(?<=\s)r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def sheet_titles(file: SourceFile) -> dict[str, bool]:
    """Each worksheet's name, and whether it is visible."""
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(file.content)).sheets_metadata
    return {s.name: s.visible == SheetVisibleEnum.Visible for s in sheets if s.typ == SheetTypeEnum.WorkSheet}


def read_grids(file: SourceFile, titles: list[str]) -> dict[str, Grid]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
    grids = {}
    for title in titles:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        rows = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
        grids[title] = Grid.of(([_text(cell) for cell in row] for row in rows), file.name)
        _fill_merged(grids[title], sheet)
    return grids


def _fill_merged(grid: Grid, sheet: CalamineSheet) -> None:
    """A cell merged downwards holds for each of its rows. One merged sideways is a title or a remark."""
    lines, margin = grid.lines.tolist(), (sheet.start or (0, 0))[1]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        first, end = bisect_left(lines, top + 1), bisect_left(lines, bottom + 2)
        if first + 1 < end and lines[first] == top + 1 and 0 <= left - margin < grid.at.shape[1]:
            cells = grid.at[first:end, left - margin]
            if grid.cells[cells[0]].is_valid:
                cells[1:] = cells[0]


def check_archive(file: SourceFile) -> None:
    """The reader fills in the whole rectangle around a sheet's cells, so one far-off cell can cost gigabytes."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        check_bytes(file.name, sum(part.file_size for part in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{file.name} is not an Excel workbook. Unpack it, or save it as .xlsx or CSV.")
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                content = stream.read(part.file_size)
            letters, numbers = {b"A"}, {b"1"}
            for cell in _FILLED_CELL.finditer(content):
                letters.add(cell[1])
                numbers.add(cell[2])
            rows, columns = max(map(int, numbers)), max(map(_column_number, letters))
            check_shape(file.name, rows, columns, MARGIN)
            cells += rows * columns
            check_cells(file.name, cells)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal tells the true number 1.234 from a typed '1.234', which may be over a thousand.
        return text + "0" if len(text) < 9 and _LIKE_THOUSANDS.fullmatch(text) else text
    return cell.value if isinstance(cell, CellError) else str(cell)
