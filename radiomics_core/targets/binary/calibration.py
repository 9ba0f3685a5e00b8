"""Are the risks right, and is acting on them worth it?"""

from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from statsmodels.nonparametric.smoothers_lowess import lowess

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.records import Array, Record
from radiomics_core.evaluation.clusters import design_effect
from radiomics_core.evaluation.differences import Estimate, normal_estimate
from radiomics_core.targets.binary.regression import wald_tests

THRESHOLDS = np.arange(1, 100) / 100
_FEWEST_IN_A_GROUP = 10
_UNDEFINED = Estimate(np.nan, np.nan, np.nan, np.nan)


class Calibration(Record):
    in_the_large: Estimate  # 0 is right; above 0, the risks are too low
    slope: Estimate  # 1 is right; below 1, they are too extreme
    brier: float
    mean_risk: float
    curve: Array  # predicted and observed, smoothed
    groups: Array  # predicted and observed, in groups of similar risk

    @classmethod
    def of(cls, log_odds: Floats, events: Bools, patient: Ints | None = None) -> Self:
        risks = expit(log_odds)
        count = int(np.clip(len(risks) // _FEWEST_IN_A_GROUP, 1, 10))
        edges = np.quantile(risks, np.arange(1, count) / count)
        group = np.searchsorted(edges, risks)
        large = [group == own for own in np.flatnonzero(np.bincount(group) >= _FEWEST_IN_A_GROUP // 2)]
        return cls(
            in_the_large=_in_the_large(log_odds, events, patient),
            slope=_slope(log_odds, events, patient),
            brier=float(np.mean((risks - events) ** 2)),
            mean_risk=float(risks.mean()),
            curve=_smoothed(risks, events),
            groups=np.array([[part[rows].mean() for rows in large] for part in (risks, events)]),
        )


def net_benefit(risks: Floats, events: Bools) -> Floats:
    """Of treating those at or above each of THRESHOLDS."""
    treated = risks >= THRESHOLDS[:, None]
    return (treated & events).mean(1) - (treated & ~events).mean(1) * THRESHOLDS / (1 - THRESHOLDS)


def _in_the_large(log_odds: Floats, events: Bools, patient: Ints | None) -> Estimate:
    """The shift that makes the mean risk the event rate. Root finding copes with extreme risks; Newton does not."""
    reach = np.abs(log_odds).max() + 50
    shift = brentq(lambda shift: expit(log_odds + shift).mean() - events.mean(), -reach, reach)
    risks = expit(log_odds + shift)
    information = max((risks * (1 - risks)).sum(), 1e-12) / design_effect(events - risks, patient)
    return normal_estimate(float(shift), float(1 / np.sqrt(information)))


def _slope(log_odds: Floats, events: Bools, patient: Ints | None) -> Estimate:
    """There is none for a constant risk, or for one that separates the outcomes fully."""
    of_events, of_others = log_odds[events], log_odds[~events]
    if of_events.min() >= of_others.max() or of_others.min() >= of_events.max():
        return _UNDEFINED
    return next(iter(wald_tests(log_odds[:, None], events, patient)), _UNDEFINED)


def _smoothed(risks: Floats, events: Bools) -> Floats:
    if len(np.unique(risks)) < _FEWEST_IN_A_GROUP:
        return np.empty((2, 0))
    low, high = np.quantile(risks, [0.025, 0.975])
    grid = np.linspace(low, high, 40)
    smooth = lowess(events.astype(float), risks, frac=2 / 3, it=0, delta=0.002)
    return np.array([grid, np.interp(grid, *smooth.T).clip(0, 1)])
