"""The user's conditions on who is in the cohort."""

import re

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.cohort.levels import as_category, is_number

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)?\.\.(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)?")


def left_out(table: pd.DataFrame, keep: dict[str, str]) -> dict[str, Bools]:
    """For each condition, the reason and the rows that fail it."""
    failing = {}
    for name, condition in Choices(table.columns).pairs(keep).items():
        column = table[name]
        if is_number(column) and (bounds := _RANGE.fullmatch(condition.replace(" ", ""))):
            passing = column.between(float(bounds[1] or -np.inf), float(bounds[2] or np.inf))
            wanted = " and ".join(
                f"{word} {bounds[end]}" for end, word in ((1, "at least"), (2, "at most")) if bounds[end]
            )
        else:
            levels = as_category(column).astype("str").fillna(UNKNOWN)
            chosen = Choices(levels.unique(), f"level of {name}").several(condition.split("|"), "|")
            passing = levels.isin(chosen)
            # A reason can be shared, so it does not list what may be ids.
            wanted = " or ".join(chosen) if not levels.is_unique else "among those chosen"
        failing[f"Filtered out: {name} is not {wanted or 'known'}"] = ~passing.to_numpy()
    return failing
