"""Cut-offs and ROC curves. A score at or above the cut-off predicts the event."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.auc import grouped_auc
from radiomics_core.solvers.columns import end_of_tie
from radiomics_core.solvers.compile import kernel


@kernel
def best_cutoff(scores: Floats, events: Bools, min_sensitivity: float) -> float:
    """The highest cut-off that reaches `min_sensitivity`, or Youden's if that is 0.

    It lies midway between adjacent scores, and a tie goes to the higher sensitivity.
    """
    order = np.argsort(scores)
    event_count = events.sum()
    other_count = len(events) - event_count
    cutoff, best_youden = scores[order[0]], 0
    missed = cleared = start = 0
    while True:
        stop = end_of_tie(scores, order, start)
        if stop == len(order):
            return cutoff
        for patient in order[start:stop]:
            missed += events[patient]
            cleared += not events[patient]
        # In whole numbers, so that ties are exact.
        youden = cleared * event_count - missed * other_count
        sensitive_enough = event_count - missed >= min_sensitivity * event_count - 1e-9
        if sensitive_enough if min_sensitivity else youden > best_youden:
            cutoff, best_youden = (scores[order[start]] + scores[order[stop]]) / 2, youden
        start = stop


@kernel
def assess(scores: Floats, events: Bools, groups: Ints, cutoff: float) -> Floats:
    """Within-group AUC, overall AUC, sensitivity, specificity and accuracy; NaN where undefined."""
    found = cleared = event_count = 0.0
    for patient in range(len(scores)):
        event_count += events[patient]
        found += events[patient] and scores[patient] >= cutoff
        cleared += not events[patient] and scores[patient] < cutoff
    within = grouped_auc(scores, events, groups)
    overall = grouped_auc(scores, events, np.zeros(len(scores), np.int64))
    other_count = len(scores) - event_count
    return np.array(
        [within, overall, found / event_count, cleared / other_count, (found + cleared) / len(scores)]
    )


@kernel
def grouped_roc(scores: Floats, events: Bools, groups: Ints, grid: Floats) -> Floats:
    """Sensitivity at each false-positive rate of `grid`: the groups' curves, weighted by their pairs.

    Its area is the within-group AUC.
    """
    sensitivity = np.zeros(len(grid))
    pairs = 0.0
    for event in np.flatnonzero(events):
        others = above = tied = 0.0
        for other in range(len(scores)):
            paired = not events[other] and groups[other] == groups[event]
            others += paired
            above += paired and scores[other] > scores[event]
            tied += paired and scores[other] == scores[event]
        pairs += others
        for point in range(len(grid)):
            passed = grid[point] * others - above
            sensitivity[point] += others * (min(1.0, max(0.0, passed / tied)) if tied else passed > -1e-9)
    for point in range(len(grid)):
        sensitivity[point] /= pairs
    return sensitivity
