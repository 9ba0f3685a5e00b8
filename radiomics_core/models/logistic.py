"""Logistic regression: by maximum likelihood, or with a ridge where that has no finite answer."""

from typing import NamedTuple, Self

import numpy as np

from radiomics_core.arrays import Bools, Floats, Ints
from radiomics_core.models.classifier import SubsetScorer
from radiomics_core.models.design import Design
from radiomics_core.models.folds import kernel_scorer
from radiomics_core.models.linear import LinearClassifier
from radiomics_core.models.scaling import Scaled, padded, standardise
from radiomics_core.solvers import logistic


class LogisticFit(NamedTuple):
    """Aliased columns have the coefficient 0, and `rank` counts the intercept and the other columns.

    If the outcomes are `separated`, the likelihood has no maximum. The deviance is then its limit, which
    is what a likelihood-ratio test needs, and the intercept and coefficients are those of the ridge.
    """

    intercept: float
    coefficients: Floats
    deviance: float
    separated: bool
    rank: int


def fit_logistic(values: Floats, events: Bools, offset: Floats | None = None) -> LogisticFit:
    """`values` has a row per patient and may have no columns. `offset` is added to the log-odds."""
    scaled, y = standardise(values), padded(events)
    start = np.zeros(len(y)) if offset is None else padded(offset)
    beta, deviance, separated, rank = logistic.maximum_likelihood(
        scaled.with_intercept(), y, scaled.training, start
    )
    terms = _ridge(scaled, y, start) if separated else scaled.in_own_units(beta)
    return LogisticFit(*terms, deviance, separated, rank)


def _ridge(scaled: Scaled, y: Floats, offset: Floats) -> tuple[float, Floats]:
    x = scaled.with_intercept()
    guide = logistic.ridge_guide(x, scaled.training)
    return scaled.in_own_units(logistic.ridge(x, y, scaled.training, offset, guide))


class Logistic(LinearClassifier):
    description = (
        "logistic regression by maximum likelihood, or with a ridge penalty (C = 1, standardised columns) "
        "under a search or when the outcomes were separated"
    )
    gives_log_odds = True
    max_screened = 2

    def fit(self, design: Design, events: Bools) -> Self:
        if self.searched:
            y = padded(events)
            self.intercept_, self.coefficients_ = _ridge(standardise(design.values), y, np.zeros(len(y)))
            self.separated_ = False
        else:
            self.intercept_, self.coefficients_, _, self.separated_, _ = fit_logistic(design.values, events)
        return self

    def warnings(self) -> list[str]:
        if not self.separated_:
            return []
        return [
            "The variables predict some patients' outcome perfectly (separation), often because of a rare "
            "category. Logistic regression then has no finite answer, so a mild ridge penalty was used."
        ]

    def unseen_scores(self, design: Design, events: Bools) -> Floats:
        return self.decision_function(design.values)

    def subset_scorer(self, design: Design, events: Bools, folds: Ints) -> SubsetScorer:
        return kernel_scorer(logistic.subset_scores, design, events, folds)
