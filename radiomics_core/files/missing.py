"""The spellings of 'missing'."""

import re

from radiomics_core.base.phrases import folded
from radiomics_core.files.numbers import POINT, parse_number

_MISSING = re.compile(
    r"n/a|n\.a\.?|n\.d\.?|n/d|nan|nat|<na>|null|\(null\)|\\n|missing|unknown|unk|undefined|unspecified|tbd|pending"
    r"|\?+|\.|--+|\(blank\)|nodata|unavailable|k\.a\.?|unbekannt|inconnu|desconocido|onbekend|不明|未知"
    r"|not(available|applicable|collected|recorded|assessed|reported|known|done|tested|evaluated|evaluable"
    r"|measured|specified|performed|determined|stated|given)(in\w+)?"
    r"|#(n/a|nv|[a-z/0_]+[!?]|#+)|#¡\w+(/0)?!|err:\d+|-?1\.#(ind|qnan|inf)\w*|-?nan(\(ind\))?"
)
# Among numbers these are missing too. Among words they may be levels.
_DOUBTFUL = re.compile(r"na|none|nil|nd|nc|np|nr|[-–—/*]|[-+−]?(inf(inity)?|∞)|\[(nan)?\]")

# Numbers that people type for 'missing': 9, 97, 998, 8888, -999, 99.9 and the like.
_WHOLE = [9] + [
    code
    for nines in (10**digits - 1 for digits in range(2, 10))
    for code in (nines, nines - 1, nines - 2, nines // 9 * 8, nines // 9 * 7)
]
_POSITIVE = [*_WHOLE, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
CODES = frozenset([*_POSITIVE, *(-code for code in _POSITIVE), -1, -7, -8])


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(folded(text)))


def is_doubtful(text: str) -> bool:
    return bool(_DOUBTFUL.fullmatch(folded(text)))


def spellings_for(column: str, entries: tuple[str, ...]) -> list[str]:
    """An entry is SPELLING for all columns, or COLUMN:SPELLING for one."""
    parts = [entry.rpartition(":") for entry in entries]
    return [spelling for name, _, spelling in parts if not name or folded(name) == folded(column)]


def numbers_for(column: str, entries: tuple[str, ...]) -> list[float]:
    """NaN for a spelling that is no number."""
    return [parse_number(spelling, POINT)[0] for spelling in spellings_for(column, entries)]
