"""What a model needs to know of a patient, and what its development patients were like."""

from typing import Self

import numpy as np
import pandas as pd

from radiomics_core.records import Record

PERCENTILES = np.arange(0, 101, 5)


class Input(Record):
    """A category has `levels`, with the reference first; a number has none."""

    name: str
    is_feature: bool = False
    levels: tuple[str, ...] | None = None
    aliases: dict[str, str] = {}  # a level as the file spelt it -> the level that it was merged into
    other_levels_are_reference: bool = False
    # Of the development patients, where known.
    count: int = 0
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
        limits = percentiles[0], percentiles[-1]
        return self.model_copy(update={"count": len(known), "percentiles": percentiles, "limits": limits})

    def stand_ins(self) -> pd.Series:
        """Values with the development patients' distribution: exact for a category, close for a number."""
        if self.levels is not None:
            return pd.Series(np.repeat(self.levels, self.level_counts or 0), dtype="str")
        if not self.percentiles:
            return pd.Series([], dtype=float)
        return pd.Series(np.interp(np.linspace(0, 100, self.count), PERCENTILES, self.percentiles))

    @property
    def typical(self) -> float | str:
        """The reference level, the median, or failing that the lowest value."""
        if self.levels is not None:
            return self.levels[0]
        if self.percentiles:
            return self.percentiles[len(self.percentiles) // 2]
        return self.limits[0] if self.limits else 0.0
