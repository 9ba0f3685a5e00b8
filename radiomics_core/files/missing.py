"""The spellings of 'missing'."""

import re

from radiomics_core.base.phrases import folded

_MISSING = re.compile(
    r"n/a|n\.a\.?|n\.d\.?|n/d|nan|nat|<na>|null|\(null\)|\\n|missing|unknown|unk|undefined|unspecified|tbd|pending"
    r"|\?+|\.|--+|\(blank\)|nodata|unavailable|k\.a\.?|unbekannt|inconnu|desconocido|onbekend|不明|未知"
    r"|not(available|applicable|collected|recorded|assessed|reported|known|done|tested|evaluated|evaluable"
    r"|measured|specified|performed|determined|stated|given)(in\w+)?"
    r"|#(n/a|nv|[a-z/0_]+[!?]|#+)|#¡\w+(/0)?!|err:\d+|-?1\.#(ind|qnan|inf)\w*|-?nan(\(ind\))?"
)
# Among numbers these are missing too. Among words they may be levels.
_DOUBTFUL = re.compile(r"na|none|nil|nd|nc|np|nr|[-–—/*]|[-+−]?(inf(inity)?|∞)|\[(nan)?\]")


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(folded(text)))


def is_doubtful(text: str) -> bool:
    return bool(_DOUBTFUL.fullmatch(folded(text)))
