"""What a model needs to know of a patient, and what its development patients were like."""

from typing import Self

import numpy as np
import pandas as pd

from radiomics_core.base.records import Record

PERCENTILES = np.arange(0, 101, 5)
FEW_VALUES = 12


class Input(Record):
    """A category has `levels`, with the reference first; a number has none."""

    name: str
    is_feature: bool = False
    levels: tuple[str, ...] | None = None
    aliases: dict[str, str] = {}  # a level as the file spelt it -> the level that it was merged into
    other_levels_are_reference: bool = False
    # Of the development patients, where known.
    count: int = 0
    missing: int = 0
    value_counts: tuple[tuple[float, int], ...] = ()  # of a number with few values, such as a grade
    level_counts: tuple[int, ...] = ()
    percentiles: tuple[float, ...] = ()
    limits: tuple[float, float] | None = None

    def described_by(self, column: pd.Series) -> Self:
        known = column.dropna()
        if self.levels is not None:
            counts = column.astype("str").fillna("unknown").value_counts()
            return self.model_copy(
                update={"level_counts": tuple(int(counts.get(level, 0)) for level in self.levels)}
            )
        percentiles = tuple(np.percentile(known, PERCENTILES).tolist())
        counts = known.value_counts().sort_index()
        return self.model_copy(
            update={
                "count": len(known),
                "missing": len(column) - len(known),
                "value_counts": tuple(counts.items()) if len(counts) <= FEW_VALUES else (),
                "percentiles": percentiles,
                "limits": (percentiles[0], percentiles[-1]),
            }
        )

    def stand_ins(self) -> pd.Series:
        """Values with the development patients' distribution: exact if there are few, or else close."""
        if self.levels is not None:
            return pd.Series(np.repeat(self.levels, self.level_counts or 0), dtype="str")
        if not self.percentiles:
            return pd.Series([], dtype=float)
        exact = [value for value, count in self.value_counts for _ in range(count)]
        known = exact or np.interp(np.linspace(0, 100, self.count), PERCENTILES, self.percentiles)
        return pd.Series([*known, *[np.nan] * self.missing])

    @property
    def typical(self) -> float | str:
        """The reference level, the median, or failing that the lowest value."""
        if self.levels is not None:
            return self.levels[0]
        if self.percentiles:
            return self.percentiles[len(self.percentiles) // 2]
        return self.limits[0] if self.limits else 0.0
