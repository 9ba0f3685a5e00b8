"""Extremely randomised trees (Geurts 2006): each split is the best of a few cuts drawn at random."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.running.progress import checkpoint
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.forest import random_below

TREES_BETWEEN_CHECKPOINTS = 25
CUT_POSITIONS = 1 << 31


class Nodes(NamedTuple):
    """The trees end to end. A split's two children lie side by side, the one for larger values second."""

    is_root: Bools
    child_offsets: Ints  # how far on the first child is; 0 for a leaf
    columns: Ints
    numbers: Floats  # a split's threshold, or a leaf's share of events

    def is_sound(self, column_count: int) -> bool:
        """Whether every walk ends, and stays inside the arrays."""
        count = self.is_root.size
        return bool(
            all(array.shape == (count,) for array in self)
            and self.is_root.any()
            and (self.child_offsets >= 0).all()
            and (self.child_offsets < np.maximum(count - 1 - np.arange(count), 1)).all()
            and np.isin(self.columns[self.child_offsets > 0], np.arange(column_count)).all()
        )


def grow(values: Floats, events: Bools, trees: int, least_to_split: int, rng: np.random.Generator) -> Nodes:
    """A node with at least `least_to_split` rows tries the square root of the number of columns."""
    x, batches = np.ascontiguousarray(values.T), []
    for done in range(0, trees, TREES_BETWEEN_CHECKPOINTS):
        checkpoint()
        count = min(TREES_BETWEEN_CHECKPOINTS, trees - done)
        batches.append(_grow(x, events, count, least_to_split, isqrt(len(x)), int(rng.integers(2**62))))
    return Nodes(*map(np.concatenate, zip(*batches, strict=True)))


@kernel
def _grow(x: Floats, events: Bools, trees: int, least_to_split: int, tries: int, seed: int) -> Nodes:
    room = 2 * len(events) * trees
    is_root, child_offsets = np.zeros(room, np.bool_), np.zeros(room, np.int64)
    columns, numbers = np.zeros(room, np.int64), np.empty(room)
    # A node's rows are rows[starts[node]:stops[node]].
    starts, stops = np.empty(room, np.int64), np.empty(room, np.int64)
    rows, candidates = np.arange(len(events)), np.arange(len(x))
    held, outcomes = np.empty(len(events)), np.empty(len(events))
    node = used = 0
    while node < used or trees:
        if node == used:
            is_root[node], starts[node], stops[node] = True, 0, len(events)
            trees, used = trees - 1, used + 1
        members = rows[starts[node] : stops[node]]
        size, total = len(members), 0.0
        for i in range(size):
            outcomes[i] = events[members[i]]
            total += outcomes[i]
        numbers[node], best = total / size, -1.0
        for drawn in range(len(x) if size >= least_to_split and 0 < total < size else 0):
            if drawn >= tries and best >= 0:
                break
            seed += 2
            pick = drawn + np.int64(random_below(len(x) - drawn, seed))
            column = candidates[pick]
            candidates[pick], candidates[drawn] = candidates[drawn], column
            low, high = np.inf, -np.inf
            for i in range(size):
                held[i] = x[column, np.uint64(members[i])]
                low, high = min(low, held[i]), max(high, held[i])
            cut = low + (high - low) * (random_below(CUT_POSITIONS, seed + 1) / CUT_POSITIONS)
            below = events_below = 0.0
            for i in range(size):
                below += 1.0 if held[i] <= cut else 0.0
                events_below += outcomes[i] * (held[i] <= cut)
            if 0 < below < size:
                gini_gain = (events_below * size - total * below) ** 2 / (below * (size - below))
                if gini_gain > best:
                    best, columns[node], numbers[node] = gini_gain, column, cut
        if best >= 0:
            lows = 0
            for i in range(size):
                row = members[i]
                members[i], members[lows] = members[lows], row
                lows += x[columns[node], row] <= numbers[node]
            child_offsets[node] = used - node
            starts[used], stops[used] = starts[node], starts[node] + lows
            starts[used + 1], stops[used + 1] = starts[node] + lows, stops[node]
            used += 2
        node += 1
    return Nodes(is_root[:used], child_offsets[:used], columns[:used], numbers[:used])


@kernel
def mean_vote(values: Floats, nodes: Nodes) -> Floats:
    is_root, child_offsets, columns, numbers = nodes
    votes, trees = np.zeros(len(values)), 0
    for root in range(len(is_root)):
        if is_root[root]:
            trees += 1
            for row in range(len(values)):
                node = root
                while child_offsets[node]:
                    node += child_offsets[node] + (values[row, columns[node]] > numbers[node])
                votes[row] += numbers[node]
    for row in range(len(values)):
        votes[row] /= trees
    return votes
