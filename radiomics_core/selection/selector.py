"""What a selector supplies (one mask), and what it inherits."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np

from radiomics_core.base.arrays import Bools
from radiomics_core.base.settings import Settings
from radiomics_core.base.step import Step
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.running.progress import Progress
from radiomics_core.selection.settings import Selecting


class Selector(Step):
    """Keeps every variable. A subclass overrides `choose`, or `steps` if it is worth watching."""

    description = "no selection"
    # The group of settings that it reads.
    reads: ClassVar[type[Settings]] = Settings
    # It fits the model to judge a set of variables, so two models cannot share it.
    searches: ClassVar[bool] = False
    default_splits: ClassVar[int] = 100

    def __init__(self, settings: Selecting, model: type[Model]) -> None:
        self.settings = settings
        self.model = model

    def choose(self, design: Design, events: Bools) -> Bools:
        return np.ones(len(design.variables), bool)

    def steps(self, design: Design, events: Bools, progress: Progress | None = None) -> Iterator[None]:
        """Fit, pausing whenever the fitted state is worth showing. With `progress`, use all its workers."""
        self.chosen_ = self.choose(design, events)
        yield

    def fit(self, design: Design, events: Bools) -> Self:
        for _ in self.steps(design, events):
            pass
        return self

    def transform(self, design: Design) -> Design:
        return design.select(self.chosen_)

    def for_model(self, model: type[Model]) -> Self:
        """The selection that `model` gets, when several models share this one."""
        return self

    @property
    def tuning(self) -> tuple[float, ...]:
        return ()

    def warnings(self) -> list[str]:
        return []
