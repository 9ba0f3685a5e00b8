"""Sequential forward selection."""

from collections.abc import Iterator

import numpy as np

from radiomics_core.base.arrays import Bools
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.running.progress import Progress
from radiomics_core.selection.search import Search
from radiomics_core.targets.target import Target


class Forward(Search):
    description = (
        "forward selection, which added the variable that raised the mean AUC over {search_folds} folds most, "
        "until none did"
    )
    default_splits = 20
    step_name = "Variables added"

    def steps(self, design: Design, target: Target, progress: Progress | None = None) -> Iterator[None]:
        fitness = self.fitness(design, target, progress)
        self.chosen_ = np.zeros(len(design.variables), bool)
        self.best_aucs_, self.mean_aucs_, self.evaluations_ = [0.5], [0.5], 0
        while not self.chosen_.all():
            left = np.flatnonzero(~self.chosen_)
            trials = np.tile(self.chosen_, (len(left), 1))
            trials[np.arange(len(left)), left] = True
            # The number of steps is unknown, so each takes a fifth of the progress that is left.
            aucs = fitness(trials, np.empty((len(left), 0)), 0.2 * 0.8 ** self.chosen_.sum())
            self.evaluations_ = fitness.evaluations
            if aucs.max() <= self.best_aucs_[-1]:
                break
            self.chosen_ = trials[aucs.argmax()]
            self.best_aucs_.append(float(aucs.max()))
            self.mean_aucs_.append(float(aucs.mean()))
            yield
        yield

    def expected_work(self, design: Design, target: Target) -> tuple[int, Bools]:
        variables = len(design.variables)
        steps = min(variables, 12)
        return steps * variables, random_stream(0, "timing").random((4, variables)) < steps / 2 / variables
