"""An event that happened or did not: AUC, logistic regression and odds."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import OVERALL, ROC_GRID, WITHIN, Metrics
from radiomics_core.solvers.auc import grouped_auc, mean_fold_aucs
from radiomics_core.solvers.ridge import penalised_logistic
from radiomics_core.solvers.screening import subset_aucs
from radiomics_core.solvers.thresholds import assess, best_cutoff, grouped_roc
from radiomics_core.targets.binary.regression import fit_logistic, wald_tests, working
from radiomics_core.targets.target import Regression, Target

if TYPE_CHECKING:
    from radiomics_core.targets.binary.appraisal import Appraisal


class Binary(Target):
    """What only a validation needs is imported there, because statsmodels is slow to load."""

    concordance_key = "auc"
    concordance_label = "AUC"
    concordance_help = (
        "The chance that a patient with the event scores higher than one without: "
        "0.5 is guessing, 1 is perfect."
    )
    rates = {"sensitivity": "Sensitivity", "specificity": "Specificity", "accuracy": "Accuracy"}
    headline_rates = ("sensitivity", "specificity")
    ratio_label = "Odds ratio"
    plain_model = "logistic"

    @classmethod
    def of(cls, outcome: Outcome, table: pd.DataFrame) -> Self:
        return cls(outcome.events(table) == 1)

    @property
    def information(self) -> int:
        events = int(np.count_nonzero(self.events))
        return min(events, len(self) - events)

    def residuals(self) -> Floats:
        return self.events - self.events.mean()

    def average_score(self) -> float:
        return float(np.log(max(self.events.sum(), 0.5) / max((~self.events).sum(), 0.5)))

    def regress(self, values: Floats, offset: Floats | None = None) -> Regression:
        return fit_logistic(values, self.events, offset)

    def working(self, linear_predictors: Floats) -> tuple[Floats, Floats]:
        return working(linear_predictors, self.events)

    def ridge(
        self, columns: Floats, penalties: Floats, offset: Floats, start: Floats | None = None
    ) -> tuple[Floats, Floats]:
        start = np.zeros(len(penalties)) if start is None else start
        return penalised_logistic(np.ascontiguousarray(columns), self.events, penalties, offset, start)

    def wald_tests(self, values: Floats, patient: Ints) -> list[Estimate]:
        return wald_tests(values, self.events, patient)

    @staticmethod
    def risks(linear_predictors: Floats) -> Floats:
        return expit(linear_predictors)

    @staticmethod
    def linear_predictors(risks: Floats) -> Floats:
        return logit(risks)

    def concordance(self, scores: Floats, groups: Ints) -> float:
        return grouped_auc(scores, self.events, groups)

    def fold_concordances(self, folds: Ints, groups: Ints) -> Callable[[Floats], Floats]:
        rows, ends = np.argsort(folds, kind="stable"), np.bincount(folds).cumsum()
        return partial(mean_fold_aucs, rows=rows, ends=ends, events=self.events[rows], groups=groups[rows])

    def univariable_scores(self, features: Floats, subsets: Bools, groups: Ints) -> Floats:
        member = np.ascontiguousarray(subsets.T, np.int32)
        return subset_aucs(features, np.argsort(features, axis=1), self.events, groups, member)

    def cutoff(self, scores: Floats, min_sensitivity: float) -> float:
        return best_cutoff(scores, self.events, min_sensitivity)

    def roc(self, scores: Floats, groups: Ints) -> Floats:
        return grouped_roc(scores, self.events, groups, ROC_GRID)

    def assess(self, scores: Floats, groups: Ints, cutoff: float) -> Metrics:
        figures = assess(scores, self.events, groups, cutoff).tolist()
        return dict(zip((WITHIN, OVERALL, *self.rates), figures, strict=True))

    def appraise(self, linear_predictors: Floats, cutoff: float | None, patient: Ints) -> "Appraisal":
        from radiomics_core.targets.binary.appraisal import Appraisal

        return Appraisal.of(linear_predictors, self.events, cutoff, patient)

    def concordance_estimate(self, scores: Floats, patient: Ints) -> Estimate:
        from radiomics_core.targets.binary.discrimination import auc_with_interval

        return auc_with_interval(scores, self.events, patient)

    def concordance_gain(self, first: Floats, second: Floats, patient: Ints) -> Estimate:
        from radiomics_core.targets.binary.discrimination import auc_difference

        return auc_difference(first, second, self.events, patient)

    def brier(self, risks: Floats) -> float:
        return float(np.mean((risks - self.events) ** 2))
