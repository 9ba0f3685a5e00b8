"""AUC over the event and non-event pairs that share a group."""

import numpy as np

from radiomics_core.arrays import Bools, Floats, Ints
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
