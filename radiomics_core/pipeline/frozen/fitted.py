"""A fitted pipeline as plain data. It predicts through the same steps that fitted it."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.base.records import Record
from radiomics_core.models.model import Model
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage, model_after, new_selector
from radiomics_core.pipeline.patients import Column, Patients
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection.selector import Selector


class FittedPipeline(Record):
    recipe: Recipe
    has_variables: bool
    preparation: dict[str, Any]
    selection: dict[str, Any]
    classification: dict[str, Any]

    @classmethod
    def of(cls, recipe: Recipe, builder: Builder, stage: ModelStage) -> Self:
        return cls(
            recipe=recipe,
            has_variables=bool(stage.training.variables),
            preparation=builder.preparer.state(),
            selection=stage.selector.state(),
            classification=stage.model.state(),
        )

    @cached_property
    def preparer(self) -> Preparer:
        return Preparer(self.recipe).restore(self.preparation)

    @cached_property
    def selector(self) -> Selector:
        return new_selector(self.recipe).restore(self.selection)

    @cached_property
    def classifier(self) -> Model:
        return model_after(self.selector, self.recipe, self.has_variables).restore(self.classification)

    def scores(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        """A scanner that it does not know takes the pooled development statistics."""
        candidates = CandidateSets(self.preparer, self._patients(values, scanners)).candidates(
            self.recipe.predictors
        )
        return self.classifier.decision_function(self.selector.transform(candidates).values)

    def registered(self, values: pd.DataFrame, scanners: pd.Series) -> Self:
        state = self.preparer.registered(self._patients(values, scanners)).state()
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
