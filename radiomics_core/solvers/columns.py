"""Summaries of every column of a table at once. Missing values are skipped."""

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.solvers.compile import kernel

# A spread this small beside the mean is rounding noise.
ROUNDING = 1e-13


@kernel
def group_moments(values: Floats, groups: Ints, group_count: int) -> tuple[Floats, Floats, Floats]:
    """Per group and column: the count, the mean (NaN if none) and the sum of squared deviations."""
    rows, columns = values.shape
    count = np.zeros((group_count, columns))
    mean = np.zeros((group_count, columns))
    squares = np.zeros((group_count, columns))
    for row in range(rows):
        group = groups[row]
        for column in range(columns):
            known = not np.isnan(values[row, column])
            count[group, column] += known
            mean[group, column] += values[row, column] if known else 0.0
    for group in range(group_count):
        for column in range(columns):
            mean[group, column] /= count[group, column]
    for row in range(rows):
        group = groups[row]
        for column in range(columns):
            deviation = values[row, column] - mean[group, column]
            squares[group, column] += 0.0 if np.isnan(deviation) else deviation * deviation
    for group in range(group_count):
        for column in range(columns):
            if squares[group, column] <= count[group, column] * (ROUNDING * mean[group, column]) ** 2:
                squares[group, column] = 0.0
    return count, mean, squares


def moments(values: Floats) -> tuple[Floats, Floats, Floats]:
    """The count, mean and variance (n - 1; 0 below two values) of each column."""
    count, mean, squares = group_moments(np.ascontiguousarray(values), np.zeros(len(values), np.int64), 1)
    return count[0], mean[0], squares[0] / np.maximum(count[0] - 1, 1)


def within_group_sd(values: Floats, groups: Ints) -> Floats:
    count, _, squares = group_moments(np.ascontiguousarray(values), groups, groups.max() + 1)
    return np.sqrt(squares.sum(0) / np.maximum(np.maximum(count - 1, 0).sum(0), 1))


@kernel
def longest_runs(ordered: Floats) -> Ints:
    """How often the commonest value of each sorted row occurs."""
    longest = np.ones(len(ordered), np.int64)
    for row in range(len(ordered)):
        run = 1
        for index in range(1, ordered.shape[1]):
            run = run + 1 if ordered[row, index] == ordered[row, index - 1] else 1
            longest[row] = max(longest[row], run)
    return longest


@kernel
def average_ranks(columns: Floats, order: Ints) -> tuple[Floats, Floats]:
    """Ranks along each row of `columns`, given its argsort, and each row's sum of t^3 - t over its ties."""
    ranks = np.full(columns.shape, np.nan)
    ties = np.zeros(len(columns))
    for row in range(len(columns)):
        start = 0
        while start < columns.shape[1] and not np.isnan(columns[row, order[row, start]]):
            stop = end_of_tie(columns[row], order[row], start)
            for index in range(start, stop):
                ranks[row, order[row, index]] = (start + stop + 1) / 2
            ties[row] += float(stop - start) ** 3 - (stop - start)
            start = stop
    return ranks, ties


@kernel
def end_of_tie(values: Floats, order: Ints, start: int) -> int:
    stop = start + 1
    while stop < len(order) and values[order[stop]] == values[order[start]]:
        stop += 1
    return stop
