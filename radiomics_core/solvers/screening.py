"""The inner loops of the univariable screen and of clearance."""

import numpy as np
from numpy.typing import NDArray

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.columns import end_of_tie
from radiomics_core.solvers.compile import kernel


@kernel
def subset_aucs(
    features: Floats, order: Ints, events: Bools, groups: Ints, member: NDArray[np.int32]
) -> Floats:
    """max(AUC, 1 - AUC) of each feature (a row, with its argsort) in each subset (a 0/1 column of `member`).

    Only pairs that share a group count, and a subset with no such pair gives 0.5. One pass over the sorted
    patients serves all subsets.
    """
    subsets = member.shape[1]
    shape = (groups.max() + 1, subsets)
    event_count, other_count = np.zeros(shape), np.zeros(shape)
    for patient in range(len(events)):
        counts = event_count if events[patient] else other_count
        for subset in range(subsets):
            counts[groups[patient], subset] += member[patient, subset]
    pairs = (event_count * other_count).sum(axis=0)
    aucs = np.full((len(features), subsets), 0.5)
    for feature in range(len(features)):
        others_seen, twice_concordant = np.zeros(shape, np.int32), np.zeros(subsets, np.int32)
        start = 0
        while start < len(events):
            stop = end_of_tie(features[feature], order[feature], start)
            # Counting non-events before and after the tied run gives ties half the weight.
            for index in range(start, stop):
                patient = order[feature, index]
                if events[patient]:
                    group = groups[patient]
                    for subset in range(subsets):
                        twice_concordant[subset] += member[patient, subset] * others_seen[group, subset]
            for index in range(start, stop):
                patient = order[feature, index]
                if not events[patient]:
                    group = groups[patient]
                    for subset in range(subsets):
                        others_seen[group, subset] += member[patient, subset]
            for index in range(start, stop):
                patient = order[feature, index]
                if events[patient]:
                    group = groups[patient]
                    for subset in range(subsets):
                        twice_concordant[subset] += member[patient, subset] * others_seen[group, subset]
            start = stop
        for subset in range(subsets):
            twice_pairs = 2 * pairs[subset]
            if twice_pairs > 0:
                better = max(twice_concordant[subset], twice_pairs - twice_concordant[subset])
                aucs[feature, subset] = better / twice_pairs
    return aucs


@kernel
def prune_correlated(features: Floats, limit: float, most: int) -> tuple[Ints, Floats]:
    """Walk down the rows, keeping up to `most`. For each: the kept row that displaced it, and their r.

    A kept row points to itself, and one that was never reached to -1.
    """
    unit = np.empty_like(features)
    displaced_by = np.full(len(features), -1, np.int64)
    correlation = np.full(len(features), np.nan)
    kept = np.empty(len(features), np.int64)
    kept_count = 0
    for row in range(len(features)):
        if kept_count == most:
            break
        centred = features[row] - features[row].mean()
        unit[row] = centred / max(np.sqrt((centred * centred).sum()), 1e-300)
        displaced_by[row] = row
        for other in kept[:kept_count]:
            r = 0.0
            for patient in range(features.shape[1]):
                r += unit[row, patient] * unit[other, patient]
            if min(abs(r), 1.0) > limit:
                displaced_by[row], correlation[row] = other, r
                break
        if displaced_by[row] == row:
            kept[kept_count] = row
            kept_count += 1
    return displaced_by, correlation


@kernel
def outcome_correlations(
    products: Floats, sums: Floats, squares: Floats, outcomes: Floats, outcome_squares: Floats, size: Floats
) -> Floats:
    """Pearson r with the outcome, per split and standardised feature, from sums. 0 for a constant."""
    r = np.zeros(sums.shape)
    for split in range(len(sums)):
        mean = outcomes[split] / size[split]
        outcome_spread = outcome_squares[split] - outcomes[split] * mean
        for feature in range(sums.shape[1]):
            spread = squares[split, feature] - sums[split, feature] ** 2 / size[split]
            covariance = products[split, feature] - mean * sums[split, feature]
            r[split, feature] = covariance / np.sqrt(spread * outcome_spread) if spread > 1e-9 else 0.0
    return r


@kernel
def replication(first: NDArray[np.float32], second: NDArray[np.float32], threshold: float) -> Floats:
    """Per split, over the features with |r| > threshold in the first half: count, R_p, replicated r."""
    figures = np.zeros((3, len(first)))
    for split in range(len(first)):
        n = a = b = aa = bb = ab = signed = 0.0
        for feature in range(first.shape[1]):
            taken = 1.0 if abs(first[split, feature]) > threshold else 0.0
            x, y = taken * first[split, feature], taken * second[split, feature]
            n, a, b, aa, bb, ab = n + taken, a + x, b + y, aa + x * x, bb + y * y, ab + x * y
            signed += y if x > 0 else -y
        first_spread, second_spread = aa - a * a / n, bb - b * b / n
        defined = n >= 3 and min(first_spread, second_spread) > 1e-12
        r_p = (ab - a * b / n) / np.sqrt(first_spread * second_spread)
        figures[0, split] = n
        figures[1, split] = min(1.0, max(-1.0, r_p)) if defined else np.nan
        figures[2, split] = signed / n if n else 0.0
    return figures
