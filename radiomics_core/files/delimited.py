"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet

from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import SourceFile, Undecided
from radiomics_core.files.grid import Grid
from radiomics_core.files.limits import MOST_COLUMNS, MOST_ROWS, check_cells, too_large

ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "utf-16": "UTF-16",
}
_UTF8 = ("ascii", "utf-8", "utf-8-sig")
_MOST_LINES = 2**20  # Excel exports its empty rows too
_PIECE = 2**20
_NUMBERS = re.compile(rb'[-0-9.,;\t][-0-9.,;\t|"]+')  # a leading | may be half of a Chinese character
_NOT_DELIMITED = {
    "a web page or XML": r"(?s)\s*(<|MIME-Version:).*</[\w:]+>",
    "JSON": r'\s*(\[\s*)?\{\s*"',
    "a PDF or RTF document": r"%PDF-|\{\\rtf",
}


def decode(file: SourceFile, chosen: str | None) -> tuple[str, str | None]:
    """The text, and its encoding unless that is UTF-8. `chosen` does not override a file that is UTF-8."""
    letters = b"".join(_letters(file.content))
    candidates = [*_UTF8, *ENCODINGS, "utf-16-le", "utf-16-be"]
    guess = chardet.detect(
        letters, max_bytes=len(letters) + 1, include_encodings=candidates, compat_names=False
    )
    encoding = guess["encoding"] if guess["encoding"] in _UTF8 else chosen or guess["encoding"]
    if encoding is None:
        raise InputError(
            f"{file.name} is not a table. Use CSV, TSV, Excel (.xlsx, .xls), SPSS, Stata or Parquet."
        )
    try:
        return file.content.decode(encoding).lstrip("\ufeff"), None if encoding in _UTF8 else encoding
    except (UnicodeError, LookupError):
        raise Undecided("encoding", f"{file.name} cannot be read as {encoding} text.", "NAME") from None


def _letters(content: bytes) -> Iterator[bytes]:
    """Among so many numbers the few letters would hardly count. In pieces, as re.sub holds every match."""
    for start in range(0, len(content), _PIECE):
        piece = content[start : start + _PIECE]
        yield _NUMBERS.sub(b" ", piece[:4096] if piece.isascii() else piece)


def read_delimited(name: str, text: str) -> tuple[Grid, str]:
    """The cells and their separator."""
    for kind, start in _NOT_DELIMITED.items():
        if re.match(start, text[:_PIECE]):
            raise InputError(
                f"{name} is {kind}, whatever its name says. Open its table in Excel, and save it as .xlsx or CSV."
            )
    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise too_large(name, f"{MOST_ROWS:,} rows")
    separator = _separator(text)
    check_cells(name, text.count(separator) - MOST_COLUMNS)

    def lines() -> Iterator[str]:
        for line in _lines(text):
            if line.count(separator) > 5 * MOST_COLUMNS:  # some may be inside quotes
                raise too_large(name, f"{MOST_COLUMNS:,} columns")
            yield line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return Grid.of(reader, name), separator
    except csv.Error:
        raise InputError(
            f'{name} cannot be read at line {reader.line_num}: a quotation mark (") at or above it is not '
            "closed where its cell ends, or a cell is far too long."
        ) from None


def _lines(text: str) -> Iterator[str]:
    # StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def _separator(text: str) -> str:
    """The one that splits most lines alike. csv.Sniffer is misled by titles and by decimal commas."""
    lines = [re.sub(r'"[^"]*"', "q", line.strip(" \r\n")) for line in islice(_lines(text[:2_000_000]), 60)]

    def agreement(separator: str) -> tuple[bool, int]:
        counts = Counter(line.count(separator) for line in lines if line)
        unsplit = counts.pop(0, 0)
        return counts.total() >= max(unsplit, 1), max(counts.values(), default=0)

    best = max("\t;,|", key=agreement)
    return " " if not agreement(best)[1] and agreement(" ")[1] > len(lines) / 2 else best
