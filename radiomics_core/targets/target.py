"""The outcome as the pipeline sees it. Nothing outside this package and the models knows its kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import OVERALL, WITHIN, Metrics


class Regression(NamedTuple):
    """Aliased columns have the coefficient 0, and `rank` counts the intercept and the other columns.

    If the outcomes are `separated`, the likelihood has no maximum. The deviance is then its limit, which
    is what a likelihood-ratio test needs, and the intercept and coefficients are those of a ridge.
    """

    intercept: float
    coefficients: Floats
    deviance: float
    separated: bool
    rank: int


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """A subclass is a kind of outcome, whose fields have an entry per row. A higher score means the event.

    `groups` number the rows from 0, and only pairs that share a group are compared. `patient` numbers them
    likewise, and intervals allow for rows that share one.
    """

    concordance_key: ClassVar[str]  # in JSON
    concordance_label: ClassVar[str]
    concordance_help: ClassVar[str]
    rates: ClassVar[dict[str, str]] = {}  # the label of each further metric that `assess` gives
    headline_rates: ClassVar[tuple[str, ...]] = ()  # those that are shown where there is room for few
    ratio_label: ClassVar[str]  # of exp(coefficient)
    plain_model: ClassVar[str]  # the model that is `regress`

    events: Bools

    def __post_init__(self) -> None:
        object.__setattr__(self, "events", as_events(self.events))

    @classmethod
    @abstractmethod
    def of(cls, outcome: Outcome, table: pd.DataFrame) -> Self: ...

    def __len__(self) -> int:
        return len(self.events)

    def take(self, rows: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def strata(self) -> Ints:
        """What splits, folds and bootstrap samples keep in balance."""
        return self.events.astype(np.int64)

    @property
    @abstractmethod
    def information(self) -> int:
        """The count that limits what can be learnt, as in "events per variable"."""

    def is_enough(self, fewest: int = 1) -> bool:
        return self.information >= fewest

    @abstractmethod
    def residuals(self) -> Floats:
        """What a model with no variables leaves unexplained."""

    @abstractmethod
    def average_score(self) -> float:
        """The linear predictor of a model with no variables."""

    @abstractmethod
    def regress(self, values: Floats, offset: Floats | None = None) -> Regression:
        """`values` may have no columns. `offset` is added to the linear predictor."""

    @abstractmethod
    def working(self, linear_predictors: Floats) -> tuple[Floats, Floats]:
        """Each row's residual and variance: the log-likelihood's slope and curvature there."""

    @abstractmethod
    def ridge(
        self, columns: Floats, penalties: Floats, offset: Floats, start: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The coefficients under a penalty for each column, and each row's leverage. No intercept is added."""

    @abstractmethod
    def wald_tests(self, values: Floats, patient: Ints) -> list[Estimate]:
        """Of each coefficient of `regress`. Empty if they cannot all be estimated."""

    @staticmethod
    @abstractmethod
    def risks(linear_predictors: Floats) -> Floats: ...

    @staticmethod
    @abstractmethod
    def linear_predictors(risks: Floats) -> Floats: ...

    @abstractmethod
    def concordance(self, scores: Floats, groups: Ints) -> float:
        """The share of comparable pairs that the scores put in order, or NaN if there is no such pair."""

    @abstractmethod
    def fold_concordances(self, folds: Ints, groups: Ints) -> Callable[[Floats], Floats]:
        """A function of rows of scores: for each, the mean concordance of the folds that have one, else 0.5."""

    @abstractmethod
    def univariable_scores(self, features: Floats, subsets: Bools, groups: Ints) -> Floats:
        """For each row of `features` and of `subsets`: its concordance there, in the better direction."""

    @abstractmethod
    def cutoff(self, scores: Floats, min_sensitivity: float) -> float: ...

    @abstractmethod
    def roc(self, scores: Floats, groups: Ints) -> Floats:
        """The sensitivity at each point of ROC_GRID."""

    def concordances(self, scores: Floats, groups: Ints) -> Metrics:
        return {
            WITHIN: self.concordance(scores, groups),
            OVERALL: self.concordance(scores, np.zeros_like(groups)),
        }

    def assess(self, scores: Floats, groups: Ints, cutoff: float) -> Metrics:
        """Its `concordances`, and each of `rates`."""
        return self.concordances(scores, groups)

    @abstractmethod
    def appraise(self, linear_predictors: Floats, cutoff: float | None, patient: Ints) -> Any:
        """A Record of all that a validation measures, with a `summary()`."""

    @abstractmethod
    def concordance_estimate(self, scores: Floats, patient: Ints) -> Estimate: ...

    @abstractmethod
    def concordance_gain(self, first: Floats, second: Floats, patient: Ints) -> Estimate: ...

    @abstractmethod
    def brier(self, risks: Floats) -> float: ...


def as_events(values: Any) -> Bools:
    """Integers would index rows instead of masking them, and give wrong figures without an error."""
    values = np.asarray(values)
    if values.dtype != bool and not np.isin(values, (0, 1)).all():
        raise ValueError("Events must be True or False, or 1 or 0.")
    return values.astype(bool, copy=False)
