"""Logistic regression: by maximum likelihood, or with a ridge where that has no finite answer."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.models.folds import kernel_scorer
from radiomics_core.models.linear import LinearModel
from radiomics_core.models.model import SubsetScorer
from radiomics_core.solvers import logistic
from radiomics_core.solvers.scaling import padded, standardise
from radiomics_core.targets.binary.regression import fit_ridge
from radiomics_core.targets.binary.target import Binary


class Logistic(LinearModel[Binary]):
    serves = (Binary,)
    description = (
        "logistic regression by maximum likelihood, or with a ridge penalty (C = 1, standardised columns) "
        "under a search or when the outcomes were separated"
    )
    is_calibrated = True
    is_plain_regression = True
    max_screened = 2

    def fit(self, design: Design, target: Binary) -> Self:
        if self.searched:
            y = padded(target.events)
            self.intercept_, self.coefficients_ = fit_ridge(standardise(design.values), y, np.zeros(len(y)))
            self.separated_ = False
        else:
            self.intercept_, self.coefficients_, _, self.separated_, _ = target.regress(design.values)
        return self

    def warnings(self) -> list[str]:
        if not self.separated_:
            return []
        return [
            "The variables predict some patients' outcome perfectly (separation), often because of a rare "
            "category. Logistic regression then has no finite answer, so a mild ridge penalty was used."
        ]

    def unseen_scores(self, design: Design, target: Binary) -> Floats:
        return self.decision_function(design.values)

    def subset_scorer(self, design: Design, target: Binary, folds: Ints) -> SubsetScorer:
        return kernel_scorer(logistic.subset_scores, design, target, folds)
