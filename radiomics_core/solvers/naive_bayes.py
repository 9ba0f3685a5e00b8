"""Naive Bayes, whose log-odds are a constant plus one term for each column."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.compile import kernel
from radiomics_core.solvers.dense import CONSTANT, combine, dot

# The share of a column's variance that is added to each outcome's, as in scikit-learn.
SMOOTHING = 1e-9


@kernel
def fit(values: Floats, y: Floats, training: Floats, category: Ints) -> tuple[float, Floats, Floats, Floats]:
    """The constant; per outcome and column the mean and 1 / (2 variance); per column a slope.

    `category` is -1 for a number, which has no slope. Otherwise it names the category whose level the
    column marks, and the column has only a slope.
    """
    rows, columns = values.shape
    mean, squares, sharpness = np.zeros((2, columns)), np.zeros((2, columns)), np.zeros((2, columns))
    slope = np.zeros(columns)
    events = dot(training, y)
    others = dot(training, training) - events
    for row in range(rows):
        outcome = int(y[row])
        share = training[row] / (events if outcome else others)
        for column in range(columns):
            mean[outcome, column] += share * values[row, column]
    for row in range(rows):
        outcome = int(y[row])
        for column in range(columns):
            squares[outcome, column] += training[row] * (values[row, column] - mean[outcome, column]) ** 2
    constant = np.log(events / others)
    # Per category: the levels other than the reference, and their patients of each outcome.
    marked, levels = np.zeros((2, columns)), np.zeros(columns)
    for column in range(columns):
        if category[column] >= 0:
            levels[category[column]] += 1
            marked[0, category[column]] += others * mean[0, column]
            marked[1, category[column]] += events * mean[1, column]
    for column in range(columns):
        group = category[column]
        if group >= 0:
            reference = np.log((events - marked[1, group] + 1) / (others - marked[0, group] + 1))
            slope[column] = (
                np.log((events * mean[1, column] + 1) / (others * mean[0, column] + 1)) - reference
            )
            totals = np.log((events + levels[group] + 1) / (others + levels[group] + 1))
            constant += (reference - totals) / levels[group]
            continue
        between = events * others / (events + others) * (mean[1, column] - mean[0, column]) ** 2
        overall = (squares[0, column] + squares[1, column] + between) / (events + others)
        noise = (CONSTANT * max(abs(mean[0, column]), abs(mean[1, column]))) ** 2
        if overall > noise:
            for outcome in range(2):
                variance = squares[outcome, column] / (events if outcome else others)
                # An outcome with a single value would otherwise rule out every other value for certain.
                sharpness[outcome, column] = 0.5 / (
                    variance + SMOOTHING * overall if variance > noise else overall
                )
            constant += np.log(sharpness[1, column] / sharpness[0, column]) / 2
    return constant, mean, sharpness, slope


@kernel
def held_out_terms(values: Floats, y: Floats, trainings: Floats, category: Ints) -> tuple[Floats, Floats]:
    """Each patient's constant, and each column's term, from the fit that did not see the patient."""
    rows, columns = values.shape
    constants, terms = np.zeros(len(y)), np.zeros((columns, len(y)))
    for fold in range(len(trainings)):
        constant, mean, sharpness, slope = fit(values, y, trainings[fold], category)
        for row in range(rows):
            if not trainings[fold, row]:
                constants[row] = constant
                for column in range(columns):
                    value = values[row, column]
                    terms[column, row] = (
                        slope[column] * value
                        + sharpness[0, column] * (value - mean[0, column]) ** 2
                        - sharpness[1, column] * (value - mean[1, column]) ** 2
                    )
    return constants, terms


@kernel
def subset_scores(terms: Floats, columns: Bools, tuning: Floats) -> Floats:
    """Held-out log-odds but for each fold's constant."""
    scores, taken = np.empty((len(columns), terms.shape[1])), np.empty(len(terms))
    for subset in range(len(columns)):
        for column in range(len(terms)):
            taken[column] = columns[subset, column]
        combine(taken, terms, scores[subset])
    return scores
