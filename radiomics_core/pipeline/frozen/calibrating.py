"""From a model's scores to linear predictors, in a way that a few extreme scores cannot swamp."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.records import Record
from radiomics_core.targets.target import Target

_BULK = (0.05, 0.95)
_FAR_OUT = 0.5  # of the bulk's width


class Compression(Record):
    """arctan((score - centre) / width): straight near the centre, bounded far from it, and in the same order."""

    centre: float
    width: float

    @classmethod
    def of(cls, scores: Floats) -> Self:
        low, median, high = np.quantile(scores, [0.1, 0.5, 0.9])
        return cls(centre=median, width=(high - low) / 2 or scores.std() or 1.0)

    def apply(self, scores: Floats) -> Floats:
        return np.arctan((scores - self.centre) / self.width)


def intercept_and_slope(scores: Floats, target: Target) -> tuple[float, float]:
    """Platt's regression. Scores that held up no better than chance are flattened, never flipped."""
    tamed = _tamed(scores)
    fit = target.regress(tamed[:, None])
    if fit.coefficients[0] > 0:
        return float(fit.intercept), float(fit.coefficients[0])
    slope = 1e-3 / max(float(tamed.std()), 1e-12)
    return float(target.regress(np.empty((len(target), 0)), slope * tamed).intercept), slope


def _tamed(scores: Floats) -> Floats:
    low, high = np.quantile(scores, _BULK)
    reach = _FAR_OUT * (high - low) or np.inf
    return scores.clip(low - reach, high + reach)
