"""What a selector supplies (one mask), and what it inherits."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from radiomics_core.base.arrays import Bools
from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.base.step import Step
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.running.progress import Progress
from radiomics_core.targets.target import Target


class Trace(Record):
    """How a search went: the fitness after each step."""

    step_name: str
    planned_steps: int | None = None
    best: list[float]
    mean: list[float]
    evaluations: int
    tuning: dict[str, float] = {}
    population_share: dict[str, float] = {}


class Selector(Step):
    """Keeps every variable. A subclass overrides `choose`, or `steps` if it is worth watching.

    `settings` are of the class that its line in the registry names. `model` is unfitted, and has its own settings.
    """

    description = "no selection"
    # The kinds of outcome that it can select for: all, if it asks only what every Target answers.
    serves: ClassVar[tuple[type[Target], ...]] = (Target,)
    # It fits the model to judge a set of variables, so two models cannot share it.
    searches: ClassVar[bool] = False
    # It takes as many steps on shuffled outcomes, so those searches can be drawn as a band behind its own.
    has_chance_band: ClassVar[bool] = False
    default_splits: ClassVar[int] = 100

    def __init__(self, settings: Settings, model: Model, seed: int = 0) -> None:
        self.settings = settings
        self.model = model
        self.seed = seed

    @staticmethod
    def shortened(settings: Any, factor: float) -> dict[str, Any]:
        """The changes to its settings that leave about `factor` of its work. Most selectors have none."""
        return {}

    def choose(self, design: Design, target: Target) -> Bools:
        return np.ones(len(design.variables), bool)

    def steps(self, design: Design, target: Target, progress: Progress | None = None) -> Iterator[None]:
        """Fit, pausing whenever the fitted state is worth showing. With `progress`, use all its workers."""
        self.chosen_ = self.choose(design, target)
        yield

    def fit(self, design: Design, target: Target) -> Self:
        for _ in self.steps(design, target):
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

    def trace(self, design: Design) -> Trace | None:
        """The course of the selection so far, if it has one."""
        return None

    def warnings(self) -> list[str]:
        return []
