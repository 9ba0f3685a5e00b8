"""Class-balanced Gini trees of a fixed depth, with the splits that scikit-learn would find.

The best cut never lies inside a run of sorted values that share an outcome. So each column is sorted once
and such runs become bins, after which a node needs only a histogram.

Trees are complete: node i has children 2i + 1 and 2i + 2. A node that is not split repeats its value in
every leaf below it.
"""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.compile import kernel

# One integer holds two counts: events above this bit and non-events below it.
EVENT_BIT = 32
OTHERS = (1 << EVENT_BIT) - 1


class Trees(NamedTuple):
    columns: Ints  # tree x inner node
    thresholds: Floats  # tree x inner node: larger values go right
    leaves: Floats  # tree x leaf: the class-balanced share of events


@kernel
def draw_bags(patient: Ints, trees: int, seed: int) -> Ints:
    """How often each tree draws each row. Patients are numbered from 0, and their copies go together."""
    bags, drawn = np.empty((trees, len(patient)), np.int64), np.empty(patient.max() + 1, np.int64)
    for tree in range(trees):
        drawn[:] = 0
        for _ in range(len(drawn)):
            seed += 1
            drawn[random_below(len(drawn), seed)] += 1
        for row in range(len(patient)):
            bags[tree, row] = drawn[np.uint64(patient[row])]
    return bags


@kernel
def random_below(limit: int, counter: int) -> np.uint64:
    """SplitMix64: successive counters give independent draws."""
    bits = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)


@kernel
def grow(x: Floats, order: Ints, events: Bools, bags: Ints, depth: int, tries: int, seed: int) -> Trees:
    """`x` has one row per column of the table, and `order` sorts each. A node tries `tries` columns."""
    bins, bin_counts = _bin(x, order, events)
    inner, size = 2**depth - 1, len(events)
    trees = Trees(
        np.zeros((len(bags), inner), np.int64), np.zeros((len(bags), inner)), np.empty((len(bags), inner + 1))
    )
    # A node's rows are members[node, :sizes[node]].
    members, sizes = np.empty((2 * inner + 1, size + 1), np.uint32), np.zeros(2 * inner + 1, np.int64)
    totals, counts = np.zeros(2 * inner + 1, np.int64), np.empty(size, np.int64)
    histogram, left, gains = np.zeros(size, np.int64), np.empty(size, np.int64), np.empty(size, np.float32)
    gain_bits, candidates = gains.view(np.int32), np.arange(len(x))
    for tree in range(len(bags)):
        held = total = 0
        for row in range(size):
            counts[row] = bags[tree, row] << (EVENT_BIT * events[row])
            members[0, held] = row
            held += bags[tree, row] > 0
            total += counts[row]
        sizes[0], totals[0] = held, total
        event_weight, other_weight = 1 / max(total >> EVENT_BIT, 1), 1 / max(total & OTHERS, 1)
        for node in range(inner):
            held, total = sizes[node], totals[node]
            low, high = 2 * node + 1, 2 * node + 2
            best, column, cut = -1, 0, 0
            for tried in range(len(x) if held and total >> EVENT_BIT and total & OTHERS else 0):
                if tried >= tries and best >= 0:
                    break
                seed += 1
                pick = tried + np.int64(random_below(len(x) - tried, seed))
                candidate = candidates[pick]
                candidates[pick], candidates[tried] = candidates[tried], candidate
                for i in range(held):
                    histogram[bins[candidate, members[node, i]]] += counts[members[node, i]]
                running = 0
                for i in range(bin_counts[candidate]):
                    running += histogram[i]
                    left[i], histogram[i] = running, 0
                _gini_gains(left, bin_counts[candidate], total, event_weight, other_weight, gains)
                # Positive floats sort as their bits do, and an integer maximum vectorises.
                top = np.int32(-1)
                for i in range(bin_counts[candidate]):
                    top = max(top, gain_bits[i])
                if top > best:
                    best, column, cut = int(top), candidate, 0
                    while gain_bits[cut] != top:
                        cut += 1
                    totals[low], totals[high] = left[cut], total - left[cut]
            if best < 0:
                sizes[low] = sizes[high] = 0
                totals[low] = totals[high] = total
                continue
            lows = highs = 0
            for i in range(held):
                row = members[low, lows] = members[high, highs] = members[node, i]
                goes_low = bins[column, row] <= cut
                lows, highs = lows + goes_low, highs + (not goes_low)
            sizes[low], sizes[high] = lows, highs
            below, above = -np.inf, np.inf
            for i in range(lows):
                below = max(below, x[column, members[low, i]])
            for i in range(highs):
                above = min(above, x[column, members[high, i]])
            middle = (below + above) / 2
            trees.columns[tree, node], trees.thresholds[tree, node] = (
                column,
                middle if middle < above else below,
            )
        for leaf in range(inner + 1):
            share = event_weight * (totals[inner + leaf] >> EVENT_BIT)
            trees.leaves[tree, leaf] = share / (share + other_weight * (totals[inner + leaf] & OTHERS))
    return trees


@kernel
def _bin(x: Floats, order: Ints, events: Bools) -> tuple[np.ndarray, Ints]:
    """Number the stretches of each sorted column that no best cut can divide."""
    bins, bin_counts = np.empty(x.shape, np.uint32), np.zeros(len(x), np.int64)
    for column in range(len(x)):
        start, previous = 0, 0
        while start < len(events):
            # Among equal values: bit 1 for a non-event, bit 2 for an event.
            stop, outcomes = start + 1, 1 + events[order[column, start]]
            while stop < len(events) and x[column, order[column, stop]] == x[column, order[column, start]]:
                outcomes |= 1 + events[order[column, stop]]
                stop += 1
            bin_counts[column] += outcomes != previous or outcomes == 3
            for position in range(start, stop):
                bins[column, order[column, position]] = bin_counts[column] - 1
            start, previous = stop, outcomes
    return bins, bin_counts


@kernel
def _gini_gains(
    left: Ints, count: int, total: int, event_weight: float, other_weight: float, gains: np.ndarray
) -> None:
    """In proportion to the fall in impurity for a cut after each bin; negative if one side is empty."""
    all_events, all_others = np.float32(total >> EVENT_BIT), np.float32(total & OTHERS)
    per_event, per_other = np.float32(event_weight), np.float32(other_weight)
    for i in range(count):
        events, others = np.float32(np.int32(left[i] >> EVENT_BIT)), np.float32(np.int32(left[i] & OTHERS))
        contrast = events * all_others - others * all_events
        weight_left = per_event * events + per_other * others
        weight_right = per_event * (all_events - events) + per_other * (all_others - others)
        divides = (left[i] != 0) & (left[i] != total)
        gains[i] = contrast * contrast / (weight_left * weight_right) if divides else np.float32(-1)


@kernel
def votes(values: Floats, columns: Ints, thresholds: Floats, leaves: Floats) -> Floats:
    """Row x tree: the value of the leaf that the row reaches."""
    inner, one = np.uint64(columns.shape[1]), np.uint64(1)
    reached = np.empty((len(values), len(columns)))
    for row in range(len(values)):
        for tree in range(len(columns)):
            node = np.uint64(0)
            while node < inner:
                right = values[row, np.uint64(columns[tree, node])] > thresholds[tree, node]
                node += node + one + np.uint64(right)
            reached[row, tree] = leaves[tree, node - inner]
    return reached
