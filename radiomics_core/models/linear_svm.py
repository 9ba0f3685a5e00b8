"""A linear support vector machine in which both outcomes weigh the same."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.models.folds import kernel_scorer, training_sets
from radiomics_core.models.linear import LinearModel
from radiomics_core.models.model import SubsetScorer
from radiomics_core.solvers import linear_svm
from radiomics_core.solvers.scaling import padded, standardise
from radiomics_core.targets.binary.target import Binary


class LinearSvm(LinearModel[Binary]):
    serves = (Binary,)
    description = "a class-balanced linear support vector machine with C = 1 on standardised columns"
    published_auc_from_labels = True

    def fit(self, design: Design, target: Binary) -> Self:
        scaled = standardise(design.values)
        beta = linear_svm.fit(scaled.with_intercept(), padded(target.events), scaled.training)
        self.intercept_, self.coefficients_ = scaled.in_own_units(beta)
        return self

    def unseen_scores(self, design: Design, target: Binary) -> Floats:
        trainings = training_sets(target.events, self._inner_folds(design, target))
        every_column = np.ones(design.values.shape[1], bool)
        return linear_svm.unseen_scores(design.values, padded(target.events), trainings, every_column)[
            : len(target)
        ]

    def subset_scorer(self, design: Design, target: Binary, folds: Ints) -> SubsetScorer:
        return kernel_scorer(linear_svm.subset_scores, design, target, folds)
