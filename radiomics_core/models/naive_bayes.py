"""Naive Bayes for numbers and categories together."""

from functools import partial
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.models.folds import FoldScorer, training_sets
from radiomics_core.models.model import Model, SubsetScorer
from radiomics_core.solvers import naive_bayes
from radiomics_core.solvers.scaling import padded, row_sums
from radiomics_core.targets.binary.target import Binary


class NaiveBayes(Model[Binary]):
    serves = (Binary,)
    description = (
        "naive Bayes, with Gaussian densities for numbers and add-one smoothed frequencies for categories"
    )

    def fit(self, design: Design, target: Binary) -> Self:
        self.constant_, self.mean_, self.sharpness_, self.slope_ = naive_bayes.fit(
            design.values, padded(target.events), padded(np.ones(len(target))), _categories(design)
        )
        return self

    def decision_function(self, values: Floats) -> Floats:
        other, event = (self.sharpness_[outcome] * (values - self.mean_[outcome]) ** 2 for outcome in (0, 1))
        return self.constant_ + row_sums(self.slope_ * values + other - event)

    def unseen_scores(self, design: Design, target: Binary) -> Floats:
        constants, terms = _held_out_terms(design, target, self._inner_folds(design, target))
        return (constants + terms.sum(axis=0))[: len(target)]

    def subset_scorer(self, design: Design, target: Binary, folds: Ints) -> SubsetScorer:
        _, terms = _held_out_terms(design, target, folds)
        return FoldScorer(partial(naive_bayes.subset_scores, terms), design, target, folds)


def _held_out_terms(design: Design, target: Binary, folds: Ints) -> tuple[Floats, Floats]:
    trainings = training_sets(target.events, folds)
    return naive_bayes.held_out_terms(design.values, padded(target.events), trainings, _categories(design))


def _categories(design: Design) -> Ints:
    """For each column, the first column of its category, or -1. A missing indicator is a category."""
    categories: list[int] = []
    for variable in design.variables:
        if variable.levels:
            categories += [len(categories)] * (len(variable.levels) - 1)
        else:
            categories += [-1, len(categories) + 1] if variable.has_indicator else [-1]
    return np.array(categories, np.int64)
