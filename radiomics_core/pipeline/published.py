"""The procedure as the studies published it. It leaks on purpose, to show how optimistic that is.

Harmonisation and selection see all patients, the AUC is the overall one, and the cut-off is picked on the
patients that it is scored on. Nothing here may reach a headline or a frozen model.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from radiomics_core.base.arrays import Bools
from radiomics_core.models.design import Design
from radiomics_core.pipeline.builder import Builder, ModelStage
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import PreparationSettings, Recipe
from radiomics_core.pipeline.resampling import Split, Trial, assess_stage
from radiomics_core.selection.selector import Selector
from radiomics_core.solvers.thresholds import best_cutoff

Selected = tuple[Recipe, Selector, Design]


def published_builder(preparation: PreparationSettings, everyone: Patients) -> Builder:
    """Prepared on all patients, with the scanners then forgotten, so that every AUC is the overall one."""
    builder = Builder(preparation, everyone)
    builder.training.design = replace(builder.training.design, scanner=np.zeros(len(everyone), np.int64))
    return builder


def select_once(builder: Builder, recipe: Recipe) -> Selected:
    return recipe, builder.select(recipe), builder.training.candidates(recipe.predictors)


def run_published_split(selections: Sequence[Selected], events: Bools, split: Split) -> list[Trial]:
    trials = []
    training_events, held_out_events = events[split.training], events[split.validation]
    for recipe, selector, design in selections:
        stage = ModelStage.fit(recipe, selector, design.take(split.training), training_events)
        held_out = design.take(split.validation)
        scores = stage.scores(held_out)
        if stage.model.published_auc_from_labels:
            scores, cutoffs = np.where(scores > 0, 1.0, -1.0), (0.0, 0.0)
        else:
            fitted = stage.model.decision_function(stage.training.values)
            cutoffs = (
                best_cutoff(fitted, training_events, recipe.min_sensitivity),
                best_cutoff(scores, held_out_events, recipe.min_sensitivity),
            )
        trials.append(
            assess_stage(stage, training_events, scores, held_out_events, held_out.scanner, cutoffs)
        )
    return trials
