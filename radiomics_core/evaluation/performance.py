"""How well one model did, split by split."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.records import Array, Record
from radiomics_core.evaluation.differences import Estimate, resampled_mean

# Every kind of outcome has these metrics: its concordance among patients who share a scanner, and among all.
WITHIN, OVERALL = "within", "overall"
Metrics = dict[str, float]
ROC_GRID = np.linspace(0, 1, 101)


class Spread(NamedTuple):
    """The mean and the 2.5th to 97.5th percentile over splits. It is no confidence interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        known = values[~np.isnan(values)]
        if not len(known):
            return cls(np.nan, np.nan, np.nan)
        low, high = np.percentile(known, [2.5, 97.5])
        return cls(float(known.mean()), float(low), float(high))


class Performance(Record):
    """Each metric has a value per split, which is NaN where the split cannot give one."""

    training: dict[str, Array]
    validation: dict[str, Array]
    roc: Array  # mean held-out sensitivity at ROC_GRID
    validation_ratio: float  # held-out patients per training patient

    @property
    def splits(self) -> int:
        return len(self.validation[WITHIN])

    def held_out(self, metric: str = WITHIN) -> Estimate:
        estimate = resampled_mean(self.validation[metric], self.validation_ratio)
        return estimate._replace(low=max(estimate.low, 0.0), high=min(estimate.high, 1.0))

    def gain_over(self, other: "Performance") -> Estimate:
        """The paired difference in held-out concordance on the same splits."""
        return resampled_mean(self.validation[WITHIN] - other.validation[WITHIN], self.validation_ratio)


def by_metric(per_split: Sequence[Metrics]) -> dict[str, Floats]:
    return {name: np.array([metrics[name] for metrics in per_split]) for name in per_split[0]}
