"""From a file to its sheets. The first bytes tell the format, since names are often wrong."""

import gzip
import io
import re
from pathlib import Path

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import folded
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.files import typed, workbook
from radiomics_core.files.delimited import ENCODINGS, decode, read_delimited
from radiomics_core.files.grid import Sheet
from radiomics_core.files.layout import NoTable, find_table
from radiomics_core.files.limits import MOST_BYTES, check_bytes

Source = SourceFile | Path | str | pd.DataFrame
_SIGNATURES = {
    "Excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1\x15",
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
}


def source_file(source: SourceFile | Path | str) -> SourceFile:
    if isinstance(source, SourceFile):
        return source
    path = Path(source)
    try:
        check_bytes(path.name, path.stat().st_size)
        with path.open("rb") as stream:
            return SourceFile(path.name, stream.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def format_of(file: SourceFile) -> str:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, file.content)), "text")


def unpacked(file: SourceFile) -> SourceFile:
    check_bytes(file.name, len(file.content))
    if file.content.startswith(b"\x1f\x8b"):
        file = SourceFile(file.name, gzip.GzipFile(fileobj=io.BytesIO(file.content)).read(MOST_BYTES + 1))
        check_bytes(file.name, len(file.content))
    if file.content.startswith(b"PK\x03\x04"):
        workbook.check_archive(file)
    return file


class OpenFile:
    """A file's sheets, and what else it offers. A failure of a format's reader means a damaged file."""

    def __init__(self, file: SourceFile, spec: CohortSpec) -> None:
        self.name = file.name
        self.encoding: str | None = None  # of a text file that is not UTF-8
        self.titles: list[str] = []
        self.chosen: dict[str, str] = {}  # entry of spec.sheet -> title
        try:
            self.sheets = self._read(unpacked(file), spec)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise InputError(
                f"{file.name} cannot be opened: it is damaged, incomplete or protected by a password. "
                "Save it again as CSV or .xlsx."
            ) from error

    def _read(self, file: SourceFile, spec: CohortSpec) -> list[Sheet]:
        match format_of(file):
            case "Excel":
                return self._read_workbook(file, spec)
            case "Parquet":
                return [typed.read_parquet(file)]
            case "SPSS" | "Stata" as kind:
                return [typed.read_statistical(file, kind == "SPSS", spec)]
        text, encoding = decode(file, spec.encoding)
        grid, separator = read_delimited(file.name, text)
        sheet = Sheet(file.name, {}, separator=separator)
        self.encoding = encoding
        if encoding:
            script = (
                f" ({ENCODINGS[encoding]})" if encoding.startswith("cp") and encoding in ENCODINGS else ""
            )
            doubt = (
                ""
                if spec.encoding
                else " That is a guess: if letters look wrong, choose another (--encoding)."
            )
            sheet = sheet.noting(
                f"the text is not UTF-8, and was read in the encoding {encoding}{script}.{doubt}"
            )
        return [find_table(grid, sheet, spec)]

    def _read_workbook(self, file: SourceFile, spec: CohortSpec) -> list[Sheet]:
        visible = workbook.sheet_titles(file)
        self.titles = list(visible)
        names = {folded(name): title for title in visible for name in (title, f"{file.name}/{title}")}
        self.chosen = {name: names[folded(name)] for name in spec.sheet if folded(name) in names}
        titles = [
            title
            for title in visible
            if title in self.chosen.values() or (visible[title] and not self.chosen)
        ]
        sheets, problems = [], []
        for title, grid in workbook.read_grids(file, titles).items():
            try:
                sheets.append(find_table(grid, Sheet(file.name, {}, title if len(visible) > 1 else ""), spec))
            except NoTable as problem:
                problems.append(problem)
        if problems and (self.chosen or not sheets):
            raise problems[0]
        return sheets
