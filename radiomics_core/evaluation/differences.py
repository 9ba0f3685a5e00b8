"""Intervals and tests for figures that come from overlapping splits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from radiomics_core.base.arrays import Floats


class Estimate(NamedTuple):
    """With its 95% interval, and the two-sided p-value against zero."""

    value: float
    low: float
    high: float
    p_value: float


def resampled_mean(values: Floats, validation_ratio: float) -> Estimate:
    """Nadeau and Bengio's corrected t: variance = s^2 * (1 / splits + held out / training)."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return Estimate(float(known[0]) if len(known) else np.nan, -np.inf, np.inf, 1.0)
    mean = float(known.mean())
    error = float(np.sqrt(known.var(ddof=1) * (1 / len(known) + validation_ratio)))
    if error < 1e-12:
        return Estimate(mean, mean, mean, 1.0 if abs(mean) < 1e-12 else 0.0)
    margin = float(special.stdtrit(len(known) - 1, 0.975)) * error
    return Estimate(
        mean, mean - margin, mean + margin, float(2 * special.stdtr(len(known) - 1, -abs(mean) / error))
    )


def normal_estimate(value: float, error: float) -> Estimate:
    margin = float(special.ndtri(0.975)) * error
    p_value = float(2 * special.ndtr(-abs(value) / error)) if error > 0 else float(value == 0)
    return Estimate(value, value - margin, value + margin, p_value)


# SciPy's stats and statsmodels have these adjustments, but importing either would add 0.3 s to a command.
def holm(p_values: Sequence[float]) -> Floats:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def benjamini_hochberg(p_values: Floats) -> Floats:
    order = np.argsort(-p_values)
    stepped = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return stepped[np.argsort(order)]
