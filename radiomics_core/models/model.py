"""What a model supplies (`fit` and `decision_function`), and what it inherits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.settings import Settings
from radiomics_core.base.step import Step
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.folds import FoldScorer
from radiomics_core.running.progress import checkpoint
from radiomics_core.targets.target import Target

# (columns used, one row per subset; tuning values, one row per subset) -> fitness of each subset
SubsetScorer = Callable[[Bools, Floats], Floats]

Kind = TypeVar("Kind", bound=Target)

INNER_FOLDS = 5


class Transform(NamedTuple):
    """What `transformed` does to one column: log(max(value, 0) + log_shift), or `np.interp(value, *knots)`."""

    log_shift: float | None = None
    knots: tuple[tuple[float, ...], tuple[float, ...]] | None = None


class Model(Step, ABC, Generic[Kind]):
    """`fit` is given enough to learn from and at least one column, which may be constant.

    `tuning` holds a value for each range in `tuning_ranges`, or none for the defaults. `searched` says that
    the variables come from a search, and asks for the same model that `subset_scorer` scored.
    """

    serves: ClassVar[tuple[type[Target], ...]]  # the kinds of outcome that it can learn
    tuning_ranges: ClassVar[dict[str, tuple[float, float]]] = {}
    # The model picks its own variables, so by default no selector runs before it.
    selects_variables: ClassVar[bool] = False
    # The fitted state holds rows of training patients.
    holds_patient_values: ClassVar[bool] = False
    # Scores are linear predictors, such as log-odds, that need no calibration.
    is_calibrated: ClassVar[bool] = False
    # It is the outcome's own regression: its fitted scores set its cut-off, and its coefficients have Wald tests.
    is_plain_regression: ClassVar[bool] = False
    # After the screen, the model takes only this many of the best radiomic features.
    max_screened: ClassVar[int | None] = None
    # "As published", the AUC comes from the sign of the score.
    published_auc_from_labels: ClassVar[bool] = False
    # Of the class that its line in the registry names.
    settings: Settings = Settings()

    def __init__(
        self,
        seed: int = 0,
        tuning: tuple[float, ...] = (),
        searched: bool = False,
        settings: Settings | None = None,
    ) -> None:
        self.settings = settings or self.settings
        self.seed = seed
        self.tuning = tuning
        self.searched = searched

    @abstractmethod
    def fit(self, design: Design, target: Kind) -> Self: ...

    @abstractmethod
    def decision_function(self, values: Floats) -> Floats: ...

    def linear_terms(self) -> tuple[float, Floats] | None:
        """The intercept and one coefficient per column, if the score is linear in the `transformed` columns."""
        return None

    def transformed(self, values: Floats) -> Floats:
        return values

    def transform_of(self, column: int) -> Transform:
        """A linear model that overrides `transformed` states it here, for its equation."""
        return Transform()

    def rad_score_range(self) -> tuple[float, float] | None:
        """If the features' terms make up a Rad-score: its lowest and highest among the training patients."""
        return None

    def columns_used(self) -> Bools | None:
        """For a model that `selects_variables`: the columns that its score depends on."""
        return None

    def warnings(self) -> list[str]:
        """What the user should know about this fit, such as separation or no convergence."""
        return []

    def unseen_scores(self, design: Design, target: Kind) -> Floats:
        """After `fit`: a score for each training patient from fits that did not see that patient."""
        return self._cross_validated(design, target, self._inner_folds(design, target), self.tuning)

    def subset_scorer(self, design: Design, target: Kind, folds: Ints) -> SubsetScorer:
        """The fitness of a search: the mean within-scanner concordance over the folds that have one, else 0.5.

        This general form suits any model; one with a compiled kernel overrides it.
        """
        return FoldScorer(partial(self._refitted_scores, design, target, folds), design, target, folds)

    def _inner_folds(self, design: Design, target: Kind) -> Ints:
        return design.folds(target, INNER_FOLDS, random_stream(self.seed, "inner folds"))

    def _refitted_scores(
        self, design: Design, target: Kind, folds: Ints, columns: Bools, tuning: Floats
    ) -> Floats:
        scores = np.zeros((len(columns), len(target)))
        for row in np.flatnonzero(columns.any(axis=1)):
            subset = design.select(np.bincount(design.variable_of_column, columns[row]) > 0)
            scores[row] = self._cross_validated(subset, target, folds, tuple(tuning[row]))
        return scores

    def _cross_validated(
        self, design: Design, target: Kind, folds: Ints, tuning: tuple[float, ...]
    ) -> Floats:
        scores = np.zeros(len(target))
        for fold in np.unique(folds):
            checkpoint()
            training = folds != fold
            if (known := target.take(training)).is_enough():
                model = deepcopy(self)
                model.tuning = tuning
                model.fit(design.take(training), known)
                scores[~training] = model.decision_function(design.values[~training])
        return scores
