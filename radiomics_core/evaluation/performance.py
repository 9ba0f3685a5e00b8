"""How well one model did, split by split."""

from typing import NamedTuple, Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.records import Array, Record
from radiomics_core.evaluation.differences import Estimate, resampled_mean

# The columns that `solvers.thresholds.assess` returns.
AUC, OVERALL_AUC, SENSITIVITY, SPECIFICITY, ACCURACY = range(5)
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
    """`training` and `validation` have a row per split, with NaN where a split lacks an outcome."""

    training: Array
    validation: Array
    roc: Array  # mean held-out sensitivity at ROC_GRID
    validation_ratio: float  # held-out patients per training patient

    def held_out(self, metric: int = AUC) -> Estimate:
        estimate = resampled_mean(self.validation[:, metric], self.validation_ratio)
        return estimate._replace(low=max(estimate.low, 0.0), high=min(estimate.high, 1.0))

    def gain_over(self, other: "Performance") -> Estimate:
        """The paired difference in held-out AUC on the same splits."""
        return resampled_mean(self.validation[:, AUC] - other.validation[:, AUC], self.validation_ratio)
