"""Tables on their way out: as CSV, and as rounded text."""

import math

import pandas as pd

# What a spreadsheet would run. A lone sign and a signed number are harmless, and are real values.
_FORMULA = r"^(?=\s*[=@+-])(?![+-]+$|[+-][\d.]+(?:[eE][+-]?\d+)?$)"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with commas. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        safe[name] = _defused(frame[name])
    header = _defused(frame.columns.to_series()).tolist()
    return safe.to_csv(index=False, header=header, lineterminator="\n").encode()


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(object).map(_cell_text)


def _defused(texts: pd.Series) -> pd.Series:
    return texts.astype("str").astype(object).replace(_FORMULA, "'", regex=True)


def _cell_text(value: object) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return str(value)
    if math.isfinite(value) and 1000 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 10 else f"{value:.3g}"
