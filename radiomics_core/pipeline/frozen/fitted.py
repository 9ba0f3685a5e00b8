"""A fitted pipeline as plain data. It predicts through the same steps that fitted it."""

from dataclasses import replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.base.records import Record
from radiomics_core.models import MODELS
from radiomics_core.models.event_rate import EventRate
from radiomics_core.models.model import Model
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage
from radiomics_core.pipeline.patients import Column, Patients
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.selector import Selector

# The first release left the selector unnamed where it was the model's usual one: none for these, or else the screen.
_RELEASED_WITHOUT_SELECTION = ("lasso", "recommended")


class FittedPipeline(Record):
    """`recipe` is a record of the settings as they were. Today's defaults and bounds have no say in it."""

    recipe: dict[str, Any]
    has_variables: bool
    preparation: dict[str, Any]
    selection: dict[str, Any]
    classification: dict[str, Any]

    @classmethod
    def of(cls, recipe: Recipe, builder: Builder, stage: ModelStage) -> Self:
        return cls(
            recipe=recipe.model_dump(mode="json") | {"selector": recipe.selector_for(recipe.model)},
            has_variables=bool(stage.training.variables),
            preparation=builder.preparer.state(),
            selection=stage.selector.state(),
            classification=stage.model.state(),
        )

    @cached_property
    def preparer(self) -> Preparer:
        return Preparer(self._settings).restore(self.preparation)

    @cached_property
    def selector(self) -> Selector:
        usual = "none" if self.recipe["model"] in _RELEASED_WITHOUT_SELECTION else "screen"
        name = self.recipe["selector"] or usual
        return SELECTORS[name](self._settings, self.classifier).restore(self.selection)

    @cached_property
    def classifier(self) -> Model:
        kind = MODELS[self.recipe["model"]] if self.has_variables else EventRate
        return kind(settings=self._settings).restore(self.classification)

    @property
    def _settings(self) -> Any:
        return SimpleNamespace(**self.recipe)

    def scores(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        """A scanner that it does not know takes the pooled development statistics."""
        candidates = CandidateSets(self.preparer, self._patients(values, scanners)).candidates(
            self.recipe["predictors"]
        )
        return self.classifier.decision_function(self.selector.transform(candidates).values)

    def registered(self, values: pd.DataFrame, scanners: pd.Series, patient: Ints) -> Self:
        state = self.preparer.registered(replace(self._patients(values, scanners), patient=patient)).state()
        # Built anew, because a copy would keep the cached steps.
        return type(self)(**self.model_dump(exclude={"preparation"}), preparation=state)

    def _patients(self, values: pd.DataFrame, scanners: pd.Series) -> Patients:
        """Variables that the model does not use may be absent: they count as missing."""
        features, variables = self.preparer.features_, self.preparer.coder.variables
        clinical = values.reindex(columns=[variable.name for variable in variables])
        codes, names = pd.factorize(scanners)
        return Patients(
            radiomic=np.ascontiguousarray(values.reindex(columns=features).to_numpy(float)),
            features=tuple(features),
            clinical={
                v.name: Column.of(
                    clinical[v.name].astype(pd.CategoricalDtype(v.levels) if v.levels else float)
                )
                for v in variables
            },
            volume=None,
            scanner=codes.astype(np.int64),
            scanners=tuple(names),
            batches=tuple(names),
            outcome=None,
            patient=np.arange(len(values)),
        )
