"""Numbers as people and programs write them."""

import math
import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from radiomics_core.base.arrays import Floats
from radiomics_core.files.grid import matches

POINT, COMMA = "point", "comma"
AMBIGUOUS = {POINT: r"^[-+]?[1-9]\d{0,2}\.\d{3}$", COMMA: r"^[-+]?[1-9]\d{0,2},\d{3}$"}
_SIGNS = {POINT: (r"\.", ","), COMMA: (",", r"\.")}  # the decimal mark, and what then separates thousands
_PLAIN = {mark: rf"[-+]?(\d+({sign}\d*)?|{sign}\d+)([eE][-+]?\d+)?" for mark, (sign, _) in _SIGNS.items()}
_GROUPED = {
    mark: rf"[-+]?[1-9]\d{{0,2}}([{group} '’]\d{{3}})+({sign}\d*)?" for mark, (sign, group) in _SIGNS.items()
}
_EITHER = {mark: re.compile(f"{_PLAIN[mark]}|{_GROUPED[mark]}", re.ASCII) for mark in _SIGNS}
_WRAPPED = re.compile(r"(?:np\.\w+|array|tensor)\((.*?)(?:, ?dtype=[\w.]+)?\)|\[(.*)\]|\((.*),\)|'(.*)")
_COMPLEX = re.compile(
    rf"\(?({_PLAIN[POINT]}) ?([-+]) ?([\d.]+(?:e[-+]?\d+)?)[ij]\)?", re.ASCII | re.IGNORECASE
)
_UNIT = re.compile(r"(?i)(.*\d) ?(%|[mc]m[23]?|ml|cc|kg|gy|hu|m?bq|y|yrs?|years?|months?|weeks?|days?|min)")


def decimal_mark(cells: pa.Array, typed: bool) -> str | None:
    """The mark that nearly all telling cells use. In a `typed` source true numbers have a point in any country."""
    votes = {}
    for mark, other in ((POINT, COMMA), (COMMA, POINT)):
        forms = _GROUPED[mark] if typed and mark == POINT else _EITHER[mark].pattern
        telling = matches(cells, f"^({forms})$") & ~matches(cells, f"^({_EITHER[other].pattern})$")
        if typed and mark == POINT:
            telling &= matches(cells, ",")
        votes[mark] = telling.sum()
    return next((mark for mark in votes if votes[mark] > 0.9 * sum(votes.values())), None)


def quick_numbers(cells: pa.Array, mark: str = POINT) -> Floats | None:
    """None unless every cell is blank or a plain number."""
    if mark == COMMA:
        if b"." in (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None


def plain_numbers(cells: pa.Array, mark: str) -> Floats:
    """NaN for every cell that needs a closer look."""
    plain = pc.if_else(pc.match_substring_regex(cells, f"^{_PLAIN[mark]}$"), cells, None)
    plain = pc.replace_substring(plain, ",", ".") if mark == COMMA else plain
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def parse_number(text: str, mark: str) -> tuple[float, str]:
    """The number, or NaN, and its unit if it has one."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    while wrapped := _WRAPPED.fullmatch(text):
        text, mark = wrapped[wrapped.lastindex or 0].strip(), POINT
        if "," in text or re.search(r"\d\.? +-?\d", text):  # a list of several
            return math.nan, ""
    if parts := _COMPLEX.fullmatch(text):
        real, imaginary = float(parts[1]), quick_numbers(pa.array([parts[6]]))
        negligible = imaginary is not None and imaginary[0] <= 1e-6 * abs(real) + 1e-12
        return real if negligible else math.nan, ""
    unit = ""
    if with_unit := _UNIT.fullmatch(text):
        text, unit = with_unit[1], with_unit[2].lower().rstrip("s")
    if negative := re.fullmatch(r"\((\d.*)\)|(\d.*[.,]\d+)-", text):
        text = "-" + (negative[1] or negative[2])
    for candidate in (mark, COMMA if mark == POINT else POINT):
        if _EITHER[candidate].fullmatch(text):
            digits = re.sub(f"[{_SIGNS[candidate][1]} '’]", "", text)
            return float(digits.replace(",", ".")), unit
    return np.nan, ""
