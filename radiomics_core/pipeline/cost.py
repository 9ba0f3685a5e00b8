"""How long fitting takes, from a short timed trial of the real work on one core."""

from collections.abc import Sequence
from time import thread_time

import numpy as np

from radiomics_core.pipeline.builder import Builder, new_selector
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection.search import Search


def fitting_seconds(training: Patients, recipes: Sequence[Recipe], with_cutoff: bool = True) -> float:
    start = thread_time()
    builder, searching = Builder(recipes[0], training), 0.0
    for recipe in recipes:
        design = builder.training.candidates(recipe.predictors)
        selector = new_selector(recipe, bool(design.variables))
        if isinstance(selector, Search):
            evaluations, typical = selector.expected_work(design, training.target)
            used = typical.sum(0) > 0
            if used.any():
                fitness = selector.fitness(design.select(used), training.target)
                before = thread_time()
                fitness(typical[:, used], np.empty((len(typical), 0)))
                searching += (thread_time() - before) / len(typical) * evaluations
        else:
            stage = builder.fit(recipe)
            if with_cutoff:
                stage.model.unseen_scores(stage.training, training.target)
    return thread_time() - start + searching
