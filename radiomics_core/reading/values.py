"""Turns a sheet's columns of text into numbers and levels, and says what was interpreted."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.base.phrases import counted, folded, listed
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.levels import as_category
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.cohort.vocabulary import ID, IDENTIFIER, NO, SCANNER, YES
from radiomics_core.files.grid import TEXT, Sheet, matches
from radiomics_core.files.missing import is_doubtful, is_missing, numbers_for, spellings_for
from radiomics_core.files.numbers import (
    AMBIGUOUS,
    COMMA,
    POINT,
    decimal_mark,
    parse_number,
    plain_numbers,
    quick_numbers,
)
from radiomics_core.reading.codes import missing_codes
from radiomics_core.reading.scales import at_limit, on_one_scale

_SAMPLE = 20_000  # cells from which the file's decimal mark is judged
_FEW_VALUES = 10
_USUAL_BLANKS = pc.SetLookupOptions(pa.array(["NA", "N/A", "n/a", "#N/A", "NULL", "."], TEXT))
_NULL = pa.scalar(None, TEXT)
_FINDINGS = {
    "missing": "read as missing",
    "doubtful": "read as missing, though it could be a real level (--not-missing)",
    "level": "kept as a level, though it could mean missing (--missing)",
    "code": "read as missing, since such numbers are codes and stand apart from the rest (--not-missing)",
    "stray": "not numbers, and so missing",
    "wordy": "too many texts among the numbers, so the column is read as text (--missing)",
    "limit": "a value below a limit, such as <0.1, is half that limit, and one above a limit is the limit (--missing)",
    "percent": "percentages among fractions were divided by 100",
    "scale": "in another unit than the other numbers seem to be, and so missing",
    "spelling": "levels that differ only in case or spaces were made one",
    "unit": "the unit was taken off the numbers",
    "thousands": "numbers such as 1,234 or 1.234 were read as over a thousand (--decimal)",
    "form": "numbers written in another form (brackets, complex, another decimal mark) were read as numbers",
}


def read_values(sheet: Sheet, spec: CohortSpec, notes: list[str]) -> pd.DataFrame:
    reader = _Reader(sheet, spec)
    texts = {name: cells for name, cells in sheet.columns.items() if name == sheet.id}
    numbers = {}
    for name, cells in sheet.columns.items():
        values = None if name == sheet.id else reader.numbers(name, cells)
        if values is not None:
            numbers[name] = values
    block = np.array(list(numbers.values())).reshape(len(numbers), len(sheet)).T
    reader.blank_codes(list(numbers), block)
    others = {name: pd.Series(cells, dtype="str") for name, cells in texts.items()}
    others |= {
        name: reader.texts(name, cells)
        for name, cells in sheet.columns.items()
        if name not in numbers and name not in texts
    }
    frame = pd.concat([pd.DataFrame(others), pd.DataFrame(block, columns=list(numbers), copy=False)], axis=1)
    for name, order in sheet.levels.items():
        if name in sheet.columns and name != sheet.id:
            category = as_category(frame[name])
            known = [level for level in dict.fromkeys(order) if level in category.cat.categories]
            frame[name] = category.cat.reorder_categories([*known, *category.cat.categories.drop(known)])
    notes += [f"{sheet.label}: {note}" for note in reader.notes()]
    return frame[list(sheet.columns)]


class _Reader:
    def __init__(self, sheet: Sheet, spec: CohortSpec) -> None:
        self._sheet, self._spec, self._typed = sheet, spec, not sheet.separator
        rows = max(1, _SAMPLE // len(sheet.columns))
        sample = pa.concat_arrays([cells[:rows] for name, cells in sheet.columns.items()])
        self._mark = spec.decimal or decimal_mark(sample, self._typed)
        self._cells: defaultdict[str, Counter[str]] = defaultdict(Counter)  # finding -> column -> cells
        self._spellings: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._missing_among_numbers: set[str] = set()

    def numbers(self, name: str, cells: pa.Array) -> Floats | None:
        """None where the column is text."""
        quick = self._quick_numbers(name, cells)
        values = quick if quick is not None else self._careful_numbers(name, cells)
        if values is None:
            return None
        if np.isinf(values).any():
            self._found("missing", name, "infinity", np.isinf(values).sum())
            values[np.isinf(values)] = np.nan
        for spelling in spellings_for(name, self._spec.missing):
            if hits := (coded := values == parse_number(spelling, POINT)[0]).sum():
                self._found("missing", name, spelling, hits)
                values[coded] = np.nan
        is_code = not feature_family(name) and (name in ID or name in IDENTIFIER)
        if is_code and matches(cells, r"^(0\d+|\d{16,})$").any():
            return None  # as a number, 007 would lose its zeros
        if "%" in name and quick is not None:
            return self._on_one_scale(name, values, "%", np.zeros(len(values), bool))
        return values

    def blank_codes(self, names: list[str], block: Floats) -> None:
        for index, code, rows in missing_codes(names, block, self._sheet, self._spec):
            if code not in numbers_for(names[index], self._spec.not_missing):
                self._found("code", names[index], f"{code:.10g}", rows.sum())
                block[rows, index] = np.nan

    def _on_one_scale(self, name: str, values: Floats, unit: str, marked: Bools) -> Floats:
        scaled = on_one_scale(values, unit, marked)
        if changed := np.count_nonzero((scaled != values) & ~np.isnan(values)):
            self._found("percent" if unit == "%" else "scale", name, unit, int(changed))
        return scaled

    def _quick_numbers(self, name: str, cells: pa.Array) -> Floats | None:
        """Most columns hold only plain numbers and a program's usual word for missing."""
        mark = POINT if self._typed else self._mark
        if mark is None or any(map(_is_word_for_missing, spellings_for(name, self._spec.not_missing))):
            return None
        blank = pc.is_in(cells, options=_USUAL_BLANKS)
        values = quick_numbers(pc.if_else(blank, _NULL, cells) if blank.true_count else cells, mark)
        if values is not None and blank.true_count:
            for text, count in Counter(cells.filter(blank).to_pylist()).items():
                self._found("missing", name, text, count)
                self._missing_among_numbers.add(text)
        return values

    def _careful_numbers(self, name: str, cells: pa.Array) -> Floats | None:
        other = POINT if self._mark == COMMA else COMMA
        mark = self._mark
        if not self._spec.decimal and (
            not mark or pc.any(pc.match_substring(cells, "." if other == POINT else ",")).as_py()
        ):
            mark = decimal_mark(cells, self._typed) or mark
        values = plain_numbers(cells, mark or POINT)
        rest = np.isnan(values) & cells.is_valid().to_numpy(zero_copy_only=False)
        texts = cells.filter(rest).to_pylist()
        parsed = {text: parse_number(text, mark or POINT) for text in set(texts)}
        units = Counter(parsed[text][1] for text in texts if parsed[text][1])
        if len(units) > 1:  # 5 cm and 40 mm cannot share a column
            parsed = {text: (np.nan, "") if unit else (value, "") for text, (value, unit) in parsed.items()}
        values[rest] = [parsed[text][0] for text in texts]
        findings = {text: self._finding(name, text, *parsed[text]) for text in parsed}
        known = values[~np.isnan(values)]
        measured = feature_family(name) or len(np.unique(known)) > min(_FEW_VALUES, len(known) / 2)
        if texts and not len(known):
            return None
        for text in parsed:
            if findings[text] == "stray" and (limit := at_limit(text, mark or POINT, known)):
                parsed[text], findings[text] = limit, "limit"
        counts = Counter(findings[text] for text in texts)
        strays, limits = counts["stray"], counts["limit"]
        if (strays or limits) and not (measured and strays < (len(known) + limits) / 2):
            if measured and len(known) > max(_FEW_VALUES, strays / 2):
                self._found("wordy", name, "", strays)
            return None
        values[rest] = [parsed[text][0] for text in texts]
        if not mark:
            self._check_unambiguous(name, cells)
        for text, count in Counter(texts).items():
            self._found(findings[text], name, text, count)
            if findings[text] == "missing":
                self._missing_among_numbers.add(text)
        if len(units) == 1 or "%" in name:
            rest[rest] = [bool(parsed[text][1]) for text in texts]
            return self._on_one_scale(name, values, next(iter(units), "%"), rest)
        return values

    def _finding(self, name: str, text: str, value: float, unit: str) -> str:
        if np.isnan(value):
            return "missing" if self._is_missing(name, text, _is_word_for_missing(text)) else "stray"
        if any(re.match(pattern, text) for pattern in AMBIGUOUS.values()):
            return "thousands"
        return "unit" if unit else "form"

    def _check_unambiguous(self, name: str, cells: pa.Array) -> None:
        # Semicolons come with decimal commas, and with them points between thousands.
        for mark in (COMMA, POINT) if self._sheet.separator == ";" else (COMMA,):
            if (doubtful := matches(cells, AMBIGUOUS[mark])).any():
                example = cells[int(doubtful.argmax())].as_py()
                raise Undecided(
                    "decimal",
                    f"In {self._sheet.label}, {name} has numbers such as {example}, "
                    f"where the {mark} may mark decimals or thousands.",
                    "point or --decimal comma",
                )

    def texts(self, name: str, cells: pa.Array) -> pd.Series:
        coded = cells.dictionary_encode()
        codes = coded.indices.fill_null(len(coded.dictionary)).to_numpy()
        counts = dict(zip(coded.dictionary.to_pylist(), np.bincount(codes).tolist(), strict=False))
        keys = {text: _key(text) for text in counts}
        present = set(keys.values())
        # Beside both 'yes' and 'no', a dash or 'None' is neither.
        answered = bool(present & YES and present & NO - {"-", "none"})
        unnamed_scanner = name in SCANNER and [key for key in present if key.isdigit()] == ["0"]
        levels: dict[str, str] = {}
        read: dict[str, str | None] = {}
        for text in sorted(counts, key=counts.__getitem__, reverse=True):
            doubtful = is_doubtful(text) and not (text == "-" and "+" in present)
            likely = doubtful and (answered or (text in self._missing_among_numbers and keys[text] != "none"))
            likely |= text == "0" and unnamed_scanner
            if self._is_missing(name, text, is_missing(text) or likely):
                read[text] = None
                self._found("doubtful" if likely else "missing", name, text, counts[text])
                continue
            read[text] = levels.setdefault(keys[text], _clean(text)) or None
            if doubtful and folded(text) not in map(folded, spellings_for(name, self._spec.not_missing)):
                self._found("level", name, text, counts[text])
            elif read[text] != _clean(text):
                self._found("spelling", name, text, counts[text])
        return pd.Series(np.array([*map(read.get, counts), None], object)[codes], dtype="str")

    def _is_missing(self, name: str, text: str, proposed: bool) -> bool:
        overriding = self._spec.not_missing if proposed else self._spec.missing
        return proposed != (folded(text) in map(folded, spellings_for(name, overriding)))

    def _found(self, finding: str, name: str, text: str, count: int) -> None:
        self._cells[finding][name] += int(count)
        if finding in ("missing", "doubtful", "level", "code"):  # other cells are patients' own values
            self._spellings[finding][f"'{text}'"] = None

    def notes(self) -> list[str]:
        notes = ["numbers have a decimal comma."] if self._mark == COMMA else []
        for finding, meaning in _FINDINGS.items():
            if columns := self._cells.get(finding):
                spelt = f" spelt {listed(self._spellings[finding], 8)}" if self._spellings[finding] else ""
                where = listed((f"{name} ({count})" for name, count in columns.most_common()), 4)
                notes.append(f"{counted(columns.total(), 'cell')}{spelt}: {meaning}. In {where}.")
        return notes


def _is_word_for_missing(text: str) -> bool:
    return is_missing(text) or is_doubtful(text)


def _clean(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x1b]", "", text)).split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def _key(text: str) -> str:
    return folded(unicodedata.normalize("NFKC", _clean(text))).removesuffix(".")
