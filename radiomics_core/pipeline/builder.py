"""The one place where a Recipe meets training patients, and so the one place where a leak could occur."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.base.registry import Registry
from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.models.event_rate import EventRate
from radiomics_core.models.model import Model
from radiomics_core.pipeline.leading import leading, weights
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import candidates
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import PreparationSettings, Recipe
from radiomics_core.running.progress import checkpoint
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.selector import Selector
from radiomics_core.targets.target import Target


def check_serves(recipe: Recipe, target: Target) -> None:
    methods: list[tuple[Registry[Any], str]] = [
        (MODELS, recipe.model),
        (SELECTORS, recipe.selector_for(recipe.model)),
    ]
    for registry, name in methods:
        if not isinstance(target, registry[name].serves):
            able = [other for other in registry.labels if isinstance(target, registry[other].serves)]
            raise InputError(
                f"{registry.labels[name]} does not suit this kind of outcome. Choose from: {', '.join(able)}."
            )


def new_model(recipe: Recipe, tuning: tuple[float, ...] = (), searched: bool = False) -> Model:
    return MODELS[recipe.model](recipe.seed, tuning, searched, recipe.of_model(recipe.model))


def new_selector(recipe: Recipe, has_variables: bool = True) -> Selector:
    name = recipe.selector_for(recipe.model) if has_variables else "none"
    return SELECTORS[name](recipe.of_selector(name), new_model(recipe, searched=True), recipe.seed)


def model_after(selector: Selector, recipe: Recipe, learnable: bool) -> Model:
    return new_model(recipe, selector.tuning, selector.searches) if learnable else EventRate()


@dataclass(frozen=True)
class ModelStage:
    """A fitted selector and the model fitted after it. `training` is what that model was given."""

    selector: Selector
    model: Model
    training: Design

    @classmethod
    def fit(cls, recipe: Recipe, selector: Selector, candidates: Design, target: Target) -> "ModelStage":
        checkpoint()
        training = selector.transform(candidates)
        learnable = bool(training.variables) and target.is_enough()
        return cls(selector, model_after(selector, recipe, learnable).fit(training, target), training)

    def scores(self, candidates: Design) -> Floats:
        return self.model.decision_function(self.selector.transform(candidates).values)

    def variables_used(self) -> list[str]:
        """Those that the selector chose, less any that a sparse model gave no weight."""
        columns, design = self.model.columns_used(), self.training
        used = (
            range(len(design.variables))
            if columns is None
            else dict.fromkeys(design.variable_of_column[columns])
        )
        return [design.variables[index].name for index in used]

    def weights(self) -> dict[str, float]:
        """Of each variable used: the SD of its part of a linear score, or else its correlation with the score."""
        design, linear = self.training, self.model.linear_terms()
        names, owners = [variable.name for variable in design.variables], design.variable_of_column
        if linear is None:
            scores = self.model.decision_function(design.values)
            every = weights(design.values, [names[index] for index in owners], scores)
        elif linear[1].any():
            parts = self.model.transformed(design.values) * linear[1]
            sums = np.add.reduceat(parts, np.flatnonzero(np.diff(owners, prepend=-1)), axis=1)
            every = dict(zip(names, sums.std(0).tolist(), strict=True))
        else:
            return {}
        return {name: every[name] for name in self.variables_used()}

    def leading_variables(self) -> list[str]:
        return leading(self.weights())

    def warnings(self) -> list[str]:
        return [*self.selector.warnings(), *self.model.warnings()]


class CandidateSets:
    """Patients after a fitted preparation, with each set of predictors cut out once."""

    def __init__(self, preparer: Preparer, patients: Patients) -> None:
        self.design = preparer.transform(patients)
        self._scanners = patients.scanners
        self._sets: dict[str, Design] = {}

    def candidates(self, predictors: str) -> Design:
        if predictors not in self._sets:
            self._sets[predictors] = candidates(self.design, predictors, self._scanners)
        return self._sets[predictors]


class Builder:
    """Sees training patients only. Its recipes share one preparation, and a selection wherever they can.

    The recipes given to one builder may differ in model, predictors, selector and tuning, and in nothing else.
    """

    def __init__(self, preparation: PreparationSettings, training: Patients) -> None:
        self.preparer = Preparer(preparation).fit(training)
        self.training = CandidateSets(self.preparer, training)
        self.target = training.target
        self._selectors: dict[tuple[str, str], Selector] = {}

    def select(self, recipe: Recipe) -> Selector:
        design = self.training.candidates(recipe.predictors)
        check_serves(recipe, self.target)
        key = recipe.predictors, recipe.selector_for(recipe.model)
        if key not in self._selectors:
            selector = new_selector(recipe, bool(design.variables)).fit(design, self.target)
            if selector.searches:
                return selector
            self._selectors[key] = selector
        return self._selectors[key].for_model(MODELS[recipe.model])

    def fit(self, recipe: Recipe) -> ModelStage:
        design = self.training.candidates(recipe.predictors)
        return ModelStage.fit(recipe, self.select(recipe), design, self.target)
