"""AUC over the event and non-event pairs that share a group."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.compile import kernel


@kernel
def grouped_auc(scores: Floats, events: Bools, groups: Ints) -> float:
    """Ties count half. NaN when no group holds both outcomes. Groups are numbered from 0."""
    if len(scores) == 0:
        return np.nan
    order = np.argsort(scores)
    events_seen = np.zeros(groups.max() + 1)
    others_seen = np.zeros(groups.max() + 1)
    twice_concordant = 0.0
    start = 0
    while start < len(order):
        stop = start + 1
        while stop < len(order) and scores[order[stop]] == scores[order[start]]:
            stop += 1
        # Counting non-events before and after the tied run gives ties half the weight.
        for patient in order[start:stop]:
            if events[patient]:
                twice_concordant += others_seen[groups[patient]]
        for patient in order[start:stop]:
            if not events[patient]:
                others_seen[groups[patient]] += 1
        for patient in order[start:stop]:
            if events[patient]:
                twice_concordant += others_seen[groups[patient]]
                events_seen[groups[patient]] += 1
        start = stop
    return twice_concordant / (2 * (events_seen * others_seen).sum())


@kernel
def mean_fold_aucs(scores: Floats, rows: Ints, ends: Ints, events: Bools, groups: Ints) -> Floats:
    """For each row of `scores`, the mean AUC over the folds that have one, else 0.5.

    `rows`, `events` and `groups` list the patients fold by fold, and `ends` says where each fold stops.
    """
    means = np.empty(len(scores))
    ordered = np.empty(len(rows))
    for subset in range(len(scores)):
        for index in range(len(rows)):
            ordered[index] = scores[subset, rows[index]]
        total, count, start = 0.0, 0, 0
        for end in ends:
            auc = grouped_auc(ordered[start:end], events[start:end], groups[start:end])
            if not np.isnan(auc):
                total, count = total + auc, count + 1
            start = end
        means[subset] = total / count if count else 0.5
    return means
