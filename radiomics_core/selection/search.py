"""What CSA and forward selection share: the fitness of many sets of variables, and the trace."""

from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.running.progress import Progress, checkpoint
from radiomics_core.selection.selector import Selector, Trace
from radiomics_core.selection.settings import Searching
from radiomics_core.targets.target import Target

EMPTY_SET = -1.0  # below any AUC, so that it ranks last


class Fitness:
    """The mean within-scanner concordance over folds that stay fixed. Each distinct individual is scored once."""

    def __init__(
        self,
        design: Design,
        target: Target,
        model: Model,
        folds: int,
        progress: Progress | None = None,
    ) -> None:
        fold_of_row = design.folds(target, folds, random_stream(model.seed, "search folds"))
        self._scorer = model.subset_scorer(design, target, fold_of_row)
        self._variable_of_column = design.variable_of_column
        self._progress = progress
        self._known: dict[bytes, float] = {}
        # An SVM's cost grows with the square of the patients; this keeps a task to a fraction of a second.
        self._per_task = int(np.clip(3e6 / len(target) ** 2, 1, 100))
        self.evaluations = 0

    def __call__(self, chosen: Bools, tuning: Floats, share: float = 0.0) -> Floats:
        self.evaluations += len(chosen)
        packed = np.ascontiguousarray(np.hstack([np.packbits(chosen, axis=1), tuning.view(np.uint8)]))
        keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        filled = chosen.sum(1).tolist()
        new = {key: row for row, key in enumerate(keys) if filled[row] and key not in self._known}
        rows = list(new.values())
        tasks = [rows[start : start + self._per_task] for start in range(0, len(rows), self._per_task)]
        score = partial(self._score, chosen, tuning)
        if self._progress and tasks:
            scored = self._progress.map(score, tasks, "Searching", share, local=True)
        else:
            scored = map(score, tasks)
        # Rounded, so that equal AUCs tie whatever order they were summed in.
        self._known.update(zip(new, (auc for aucs in scored for auc in aucs.round(12).tolist()), strict=True))
        return np.array([self._known.get(key, EMPTY_SET) for key in keys])

    def _score(self, chosen: Bools, tuning: Floats, rows: list[int]) -> Floats:
        checkpoint()
        return self._scorer(np.ascontiguousarray(chosen[rows][:, self._variable_of_column]), tuning[rows])


class Search(Selector, ABC):
    """After each step `best_aucs_` and `mean_aucs_` have one more entry."""

    searches = True
    step_name: ClassVar[str]
    settings: Searching
    best_aucs_: list[float]
    mean_aucs_: list[float]
    evaluations_: int

    def fitness(self, design: Design, target: Target, progress: Progress | None = None) -> Fitness:
        return Fitness(design, target, self.model, self.settings.search_folds, progress)

    def trace(self, design: Design) -> Trace:
        return Trace(
            step_name=self.step_name,
            best=self.best_aucs_,
            mean=self.mean_aucs_,
            evaluations=self.evaluations_,
        )

    @abstractmethod
    def expected_work(self, design: Design, target: Target) -> tuple[int, Bools]:
        """About how many evaluations a search takes, and a few typical individuals to time."""
