"""The univariable screen: each radiomic feature's own within-scanner AUC, then a correlation step."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.evaluation.splits import random_stream, stratified_splits
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.selection.selector import Selector
from radiomics_core.selection.settings import Screening
from radiomics_core.solvers.screening import prune_correlated
from radiomics_core.targets.target import Target


class Ranking(NamedTuple):
    """The radiomic variables of a design, best first."""

    variables: Ints
    aucs: Floats
    displaced_by: Ints  # a position in this ranking: its own if kept, -1 if it did not get that far
    correlation: Floats

    @property
    def kept(self) -> Ints:
        return self.variables[self.displaced_by == np.arange(len(self.variables))]


def radiomic_mask(design: Design) -> Bools:
    return design.kinds == "radiomic"


def rank_features(
    design: Design, target: Target, subsets: Bools, min_auc: float, max_correlation: float, most: int = -1
) -> Ranking:
    """By median within-scanner AUC over `subsets`. Designs list features by name, which settles ties."""
    radiomic = radiomic_mask(design)
    features = np.ascontiguousarray(design.values.T[radiomic[design.variable_of_column]])
    ordered = np.sort(target.univariable_scores(features, subsets, design.scanner), axis=1)
    # Rounded, so that equal medians tie whatever they are the mean of.
    aucs = ((ordered[:, (len(subsets) - 1) // 2] + ordered[:, len(subsets) // 2]) / 2).round(12)
    order = np.argsort(-aucs, kind="stable")
    passed = order[aucs[order] > min_auc]
    displaced_by, correlation = np.full(len(order), -1), np.full(len(order), np.nan)
    displaced_by[: len(passed)], correlation[: len(passed)] = prune_correlated(
        features[passed], max_correlation, most
    )
    return Ranking(np.flatnonzero(radiomic)[order], aucs[order], displaced_by, correlation)


def screen_features(design: Design, target: Target, settings: Screening, seed: int) -> Ranking:
    rng = random_stream(seed, "screen")
    subsets = stratified_splits(
        target.strata, design.scanner, design.patient, settings.screen_splits, 2 / 3, rng
    )
    return rank_features(design, target, subsets, settings.min_auc, settings.max_correlation)


class Screen(Selector):
    """Clinical variables pass unscreened."""

    description = (
        "a univariable screen, which kept radiomic features with a median within-scanner AUC above "
        "{min_auc} over {screen_splits} stratified two-thirds subsets and dropped any that correlated above "
        "{max_correlation} with a better one"
    )
    settings: Screening

    def choose(self, design: Design, target: Target) -> Bools:
        chosen = ~radiomic_mask(design)
        self.ranked_ = (
            np.empty(0, np.int64)
            if chosen.all()
            else screen_features(design, target, self.settings, self.seed).kept
        )
        chosen[self.ranked_] = True
        return chosen

    def for_model(self, model: type[Model]) -> Self:
        limited = copy(self)
        limited.chosen_ = self.chosen_.copy()
        most = self.settings.max_screened or model.max_screened or len(self.ranked_)
        limited.chosen_[self.ranked_[most:]] = False
        return limited
