"""The procedure as the studies published it. It leaks on purpose, to show how optimistic that is.

Harmonisation and selection see all patients, the AUC is the overall one, and the cut-off is picked on the
patients that it is scored on. Nothing here may reach a headline or a frozen model.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from radiomics_core.models.design import Design
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import PreparationSettings, Recipe
from radiomics_core.pipeline.resampling import Split, Trial, assess_stage
from radiomics_core.selection.selector import Selector
from radiomics_core.targets.target import Target

Selected = tuple[Recipe, Selector, Design]


class _OneGroup(CandidateSets):
    """Forgets the scanners only once the columns are made, because the scanner may itself be the predictor."""

    def candidates(self, predictors: str) -> Design:
        design = super().candidates(predictors)
        return replace(design, scanner=np.zeros_like(design.scanner))


def published_builder(preparation: PreparationSettings, everyone: Patients) -> Builder:
    """Prepared on all patients, with the scanners then forgotten, so that every AUC is the overall one."""
    builder = Builder(preparation, everyone)
    builder.training = _OneGroup(builder.preparer, everyone)
    return builder


def select_once(builder: Builder, recipe: Recipe) -> Selected:
    return recipe, builder.select(recipe), builder.training.candidates(recipe.predictors)


def run_published_split(selections: Sequence[Selected], target: Target, split: Split) -> list[Trial]:
    trials = []
    known, unknown = target.take(split.training), target.take(split.validation)
    for recipe, selector, design in selections:
        stage = ModelStage.fit(recipe, selector, design.take(split.training), known)
        held_out = design.take(split.validation)
        scores = stage.scores(held_out)
        if stage.model.published_auc_from_labels:
            scores, cutoffs = np.where(scores > 0, 1.0, -1.0), (0.0, 0.0)
        else:
            fitted = stage.model.decision_function(stage.training.values)
            cutoffs = (
                known.cutoff(fitted, recipe.min_sensitivity),
                unknown.cutoff(scores, recipe.min_sensitivity),
            )
        trials.append(assess_stage(stage, known, scores, unknown, held_out.scanner, cutoffs))
    return trials
