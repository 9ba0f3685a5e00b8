"""Points out what is too good, or too strange, to be true."""

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.levels import is_number

SEPARATING_AUC = 0.95
_FEWEST_EACH = 10  # with fewer events or non-events, one of many features separates them by chance
_FEWEST_PATIENTS = 20
_FAR = 3  # times the range of the other patients
_FAR_SHARE, _FEWEST_FAR = 0.15, 3  # of a patient's features
_JUDGED_BY = 500  # features


def separating_columns(cohort: Cohort) -> list[str]:
    """Predictors that alone nearly tell the outcome in development, by their values or by being blank."""
    cohort = cohort.development().with_known_outcome()
    if cohort.roles.outcome is None:
        return []
    events = cohort.roles.outcome.events(cohort.table) == 1
    predictors = {*cohort.roles.clinical, *cohort.roles.radiomic}
    rarer = min(events.sum(), (~events).sum())
    found = []
    for name, column in cohort.table.items():
        if name not in predictors:
            continue
        if is_number(column):
            values = column.to_numpy()
            blank = np.isnan(values)
            scores = [values, blank.astype(float)] if np.count_nonzero(blank) > rarer / 2 else [values]
        else:
            scores = [pd.Series(events, dtype=float).groupby(column.cat.codes).transform("mean").to_numpy()]
        if any(_separates(score[events], score[~events]) for score in scores):
            found.append(name)
    return found


def _separates(events: Floats, others: Floats) -> bool:
    events, others = np.sort(events[~np.isnan(events)]), np.sort(others[~np.isnan(others)])
    if min(len(events), len(others)) < _FEWEST_EACH:
        return False
    if max(events[len(events) // 4], others[len(others) // 4]) < min(
        events[len(events) * 3 // 4], others[len(others) * 3 // 4]
    ):
        return False  # middle halves that overlap cost more than 1/16 of the AUC
    below = np.searchsorted(others, events, "left").sum() + np.searchsorted(others, events, "right").sum()
    auc = below / (2 * len(events) * len(others))
    return bool(max(auc, 1 - auc) >= SEPARATING_AUC)


def outlying_patients(cohort: Cohort) -> dict[str, float]:
    """The ids of those with many features far outside everyone else's range, and the share of such features."""
    features = cohort.roles.radiomic
    if len(cohort) < _FEWEST_PATIENTS or not features:
        return {}
    values = cohort.table[list(features[:: -(-len(features) // _JUDGED_BY)])].to_numpy(float)
    ordered, known = np.sort(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0)
    spared = np.maximum(2, known // 100)  # at either end, so that one outlier does not hide another
    low, high = np.take_along_axis(ordered, np.array([spared, known - 1 - spared]), axis=0)
    usable = high > low
    far = ((np.maximum(values - high, low - values) > _FAR * (high - low)) & usable).sum(axis=1)
    outlying = far >= max(_FEWEST_FAR, _FAR_SHARE * usable.sum())
    return dict(zip(cohort.ids[outlying], (far[outlying] / usable.sum()).tolist(), strict=True))
