"""The preparation stage: filter, harmonise, fill in and code. It is fitted once per split, for all models."""

from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.base.step import Step
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.harmonise.harmoniser import FeatureMatrix
from radiomics_core.harmonise.rules import Line, Rule
from radiomics_core.models.design import Design, Variable
from radiomics_core.pipeline.clinical import ClinicalCoder
from radiomics_core.pipeline.filters import set_aside
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.recipe import PreparationSettings


class Preparer(Step):
    """Never reads an outcome. A missing feature takes the training median after harmonisation, so that it
    is typical on every scanner."""

    def __init__(self, settings: PreparationSettings) -> None:
        self.settings = settings
        self.coder = ClinicalCoder()
        self.harmoniser = HARMONISERS[settings.harmonisation](settings.reference_scanner)

    def fit(self, patients: Patients) -> Self:
        dropped = np.any(list(set_aside(patients.radiomic, self.settings).values()), axis=0)
        self.features_ = [patients.features[index] for index in np.flatnonzero(~dropped)]
        exempt = set(self.settings.exempt)
        self.is_harmonised_ = np.array([name not in exempt for name in self.features_], bool)
        self.coder.fit(patients)
        self.harmoniser.fit(self.matrix(patients))
        ordered = np.sort(self.harmonised(patients).T, axis=1)
        known = (~np.isnan(ordered)).sum(1, keepdims=True)
        self.medians_ = np.take_along_axis(ordered, np.hstack([(known - 1) // 2, known // 2]), axis=1).mean(1)
        return self

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.coder.variables, *(Variable(name, "radiomic") for name in self.features_))

    def transform(self, patients: Patients) -> Design:
        """Every variable. If the volume is also a feature, it is there twice: as measured, and harmonised."""
        features = self.harmonised(patients)
        filled = np.where(np.isnan(features), self.medians_, features)
        values = np.ascontiguousarray(np.hstack([*self.coder.transform(patients).values(), filled]))
        return Design(values, self.variables, patients.scanner, patients.patient)

    def harmonised(self, patients: Patients) -> Floats:
        """The kept features, with missing values still missing."""
        values = self._kept(patients)
        values[:, self.is_harmonised_] = self.harmoniser.transform(self.matrix(patients))
        return values

    def matrix(self, patients: Patients) -> FeatureMatrix:
        coded = self.coder.transform(patients) if self.settings.covariates else {}
        covariates = [columns for name, columns in coded.items() if name in self.settings.covariates]
        values = np.compress(self.is_harmonised_, self._kept(patients), axis=1)
        stacked = np.hstack([np.empty((len(patients), 0)), *covariates])
        names, batch_of_scanner = np.unique(patients.batches, return_inverse=True)
        return FeatureMatrix(
            values, batch_of_scanner[patients.scanner], tuple(names.tolist()), stacked, patients.patient
        )

    def rule(self, scanner: str | None, feature: str) -> Rule:
        """What `harmonised` does to one of `features_`. A Line's covariates are the `covariate_columns`."""
        index = self.features_.index(feature)
        if not self.is_harmonised_[index]:
            return Line(0.0, 1.0)
        return self.harmoniser.rule(scanner, int(self.is_harmonised_[:index].sum()))

    @property
    def covariate_columns(self) -> list[str]:
        covariates = [one for one in self.coder.variables if one.name in self.settings.covariates]
        return [column for variable in covariates for column in variable.columns]

    def registered(self, patients: Patients) -> Self:
        """A copy that also knows the new scanners among `patients`."""
        extended = copy(self)
        extended.harmoniser = self.harmoniser.registered(self.matrix(patients))
        return extended

    def scanners_without_statistics(self, patients: Patients) -> list[str]:
        if not (self.harmoniser.depends_on_scanner and self.is_harmonised_.any()):
            return []
        present = dict.fromkeys(patients.batches[code] for code in np.unique(patients.scanner))
        return [name for name in present if name not in self.harmoniser.scanners_]

    def state(self) -> dict[str, Any]:
        return {
            "features": super().state(),
            "clinical": self.coder.state(),
            "scanners": self.harmoniser.state(),
        }

    def restore(self, state: dict[str, Any]) -> Self:
        self.coder.restore(state["clinical"])
        self.harmoniser.restore(state["scanners"])
        return super().restore(state["features"])

    def _kept(self, patients: Patients) -> Floats:
        position = {name: index for index, name in enumerate(patients.features)}
        return patients.radiomic.take([position[name] for name in self.features_], axis=1)


def check_preparation(patients: Patients, settings: PreparationSettings) -> None:
    """Name the settings that do not fit this cohort. Splits are not checked again: they cope by themselves."""
    for kind, wanted, known in [
        ("radiomic feature", settings.exempt, patients.features),
        ("clinical variable (the outcome cannot be a covariate)", settings.covariates, patients.clinical),
        (
            "scanner with enough patients",
            filter(None, [settings.reference_scanner]),
            dict.fromkeys(patients.batches),
        ),
    ]:
        if unknown := [name for name in wanted if name not in known]:
            raise InputError(f"{unknown[0]} is not a {kind}. This cohort has: {listed(known, 12) or 'none'}.")
    if not settings.covariates:
        return
    coded = ClinicalCoder().fit(patients).transform(patients)
    scanners = np.equal.outer(patients.batches, list(dict.fromkeys(patients.batches)))[patients.scanner]
    for name in settings.covariates:
        columns = coded.get(name, np.ones((len(patients), 1)))
        both = np.hstack([scanners, columns / np.maximum(np.abs(columns).max(0), 1e-300)])
        if np.linalg.matrix_rank(both) < both.shape[1]:
            raise InputError(
                f"The covariate {name} is confounded with the scanner: their effects cannot be told apart. "
                "Remove it from the covariates."
            )
