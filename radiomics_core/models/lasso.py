"""Logistic regression with an L1 penalty that is chosen by cross-validation."""

from functools import lru_cache
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.linear import LinearModel
from radiomics_core.models.settings import Penalising
from radiomics_core.solvers.lasso import cross_validated_path
from radiomics_core.solvers.lasso_logistic import LogisticLoss
from radiomics_core.targets.binary.target import Binary

FOLDS = 10
_BLOCK = 2000  # columns correlated at a time, so that memory stays modest on the widest tables


class Lasso(LinearModel[Binary]):
    """The curve ends well past its minimum: the rest is never chosen, and would take most of the time."""

    serves = (Binary,)
    description = (
        "logistic regression with a LASSO penalty chosen by 10-fold cross-validated binomial deviance, "
        "after dropping one of each pair of highly correlated radiomic features"
    )
    selects_variables = True
    is_calibrated = True
    settings: Penalising = Penalising()

    def fit(self, design: Design, target: Binary) -> Self:
        self.candidates_ = uncorrelated_columns(design, self.settings.lasso_correlation)
        folds = design.folds(target, FOLDS, random_stream(self.seed, "lasso folds"))
        values = np.compress(self.candidates_, design.values, axis=1)
        path = cross_validated_path(values, LogisticLoss(target.events), folds, whole_path=False)
        self.lambdas_, self.deviance_, self.deviance_se_ = path.lambdas, path.deviance, path.deviance_se
        self.best_index_, self.one_se_index_ = path.best_index, path.one_se_index
        self.chosen_index_ = self.one_se_index_ if self.settings.one_se else self.best_index_
        self.intercept_ = float(path.intercepts[self.chosen_index_])
        self.coefficients_ = np.zeros(len(self.candidates_))
        self.coefficients_[self.candidates_] = path.coefficients[self.chosen_index_]
        # For the figure alone, so no part of the fitted state.
        self.candidate_path = path.coefficients
        return self

    def columns_used(self) -> Bools:
        return self.coefficients_ != 0

    def warnings(self) -> list[str]:
        if self.coefficients_.any():
            return []
        return ["The LASSO kept no variable, so it gives every patient the same risk."]


def uncorrelated_columns(design: Design, limit: float) -> Bools:
    """Of each pair with |r| above `limit`, drop the radiomic feature with the higher mean |r|.

    Ties keep the earlier name. Clinical variables and the volume always stay.
    """
    radiomic = np.array([v.kind == "radiomic" for v in design.variables])[design.variable_of_column]
    centred = design.values - design.values[0]
    centred -= centred.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    unit = centred / np.where(lengths > 0, lengths, 1)
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(radiomic), _BLOCK)]

    @lru_cache(maxsize=1)
    def correlation(index: int) -> Floats:
        return np.minimum(np.abs(unit[:, blocks[index]].T @ unit), 1)

    sums = np.concatenate([correlation(index) @ radiomic for index in range(len(blocks))])
    # Rounding makes a tie of sums that differ only by the order of their terms.
    redundancy = np.where(radiomic, sums.round(9), -1)
    names = np.array([v.name for v in design.variables])[design.variable_of_column]
    rank = np.argsort(np.lexsort((names, redundancy)))
    repeats = [
        ((correlation(i) > limit) & (rank < rank[block, None])).any(axis=1) for i, block in enumerate(blocks)
    ]
    return ~(radiomic & np.concatenate(repeats))
