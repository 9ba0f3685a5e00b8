"""Text on its way to a cohort: a Grid of cells as they were saved, then a Sheet with named columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.arrays import Bools, Ints
from radiomics_core.files.limits import MARGIN, check_shape

TEXT = pa.large_string()
_BATCH = 100_000  # cells that exist as Python strings at one time


def trimmed(cells: pa.Array) -> pa.Array:
    """Blank cells become null."""
    # As signed bytes, those of other alphabets lie below the space too. Most cells have none.
    if np.frombuffer(cells.buffers()[2] or b"", np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim(cells, " \t\r\n\v\f\x00\x1a\xa0\u2009\u200b\u202f\u3000\ufeff")
    return pc.if_else(pc.equal(cells, ""), None, cells)


def matches(cells: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def shapes(cells: pa.Array) -> pa.Array:
    """'HN-012' and 'OPC-7' are both 'a-9'."""
    lettered = pc.replace_substring_regex(cells.fill_null(""), r"[\pL\pM_]+", "a")
    return pc.replace_substring_regex(lettered, r"\p{Nd}+", "9")


def spaced(count: int, most: int) -> Ints:
    """Positions for an even sample."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


@dataclass(frozen=True)
class Grid:
    """Cell (row, column) is `cells[at[row, column]]`, so cutting and turning the grid copies no text."""

    cells: pa.Array  # the first is null, and pads short rows
    at: np.ndarray
    lines: Ints  # each row's number in the file

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], name: str) -> Self:
        """Blank rows are left out."""
        lines: list[int] = []
        batches, batch, lengths, width = [], [""], [], 0
        for line, row in enumerate(rows, 1):
            if not any(map(str.strip, row)):
                continue
            width = max(width, len(row))
            check_shape(name, len(lines) + 1, width, MARGIN)
            lengths.append(len(row))
            lines.append(line)
            batch += row
            if len(batch) > _BATCH:
                batches.append(trimmed(pa.array(batch, TEXT)))
                batch = []
        cells = pa.concat_arrays([*batches, trimmed(pa.array(batch, TEXT))])
        at = np.zeros((len(lines), width), np.int32)
        at[np.arange(width) < np.array(lengths, int)[:, None]] = np.arange(1, len(cells), dtype=np.int32)
        return cls(cells, at, np.array(lines, int))

    @cached_property
    def filled(self) -> Bools:
        return self.cells.is_valid().to_numpy(zero_copy_only=False)[self.at]

    def take(self, rows: Any, columns: Any = slice(None)) -> Self:
        return replace(self, at=self.at[rows][:, columns], lines=self.lines[rows])

    def turned(self) -> Self:
        return replace(self, at=self.at.T, lines=np.arange(1, self.at.shape[1] + 1))

    def column(self, index: int) -> pa.Array:
        return self.cells.take(np.ascontiguousarray(self.at[:, index]))

    def row(self, index: int) -> list[str]:
        return self.cells.take(np.ascontiguousarray(self.at[index])).fill_null("").to_pylist()

    def matching(self, pattern: str) -> Bools:
        return matches(self.cells.take(self.at.ravel()), pattern).reshape(self.at.shape)


@dataclass(frozen=True)
class Sheet:
    """One table of text, with a row for each patient or lesion."""

    file: str
    columns: dict[str, pa.Array]
    title: str = ""  # the sheet's name in a workbook
    separator: str = ""  # empty where the format stores numbers as numbers
    levels: dict[str, list[str]] = field(default_factory=dict)  # known categories, with their order if known
    notes: tuple[str, ...] = ()
    id: str | None = None

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def label(self) -> str:
        return f"{self.file}/{self.title}" if self.title else self.file

    def noting(self, *notes: str, **changes: Any) -> Self:
        return replace(self, notes=(*self.notes, *(f"{self.label}: {note}" for note in notes)), **changes)
