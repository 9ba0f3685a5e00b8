"""The start of every analysis that has an outcome: who takes part, and what is set aside."""

from dataclasses import dataclass
from typing import Self

from radiomics_core.analyses.result import Population
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.models.design import Design
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.eligibility import for_modelling, patients_of
from radiomics_core.pipeline.filters import set_aside
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.preparer import check_preparation
from radiomics_core.pipeline.recipe import PreparationSettings


@dataclass(frozen=True, eq=False)
class Study:
    cohort: Cohort  # after exclusions
    patients: Patients
    population: Population
    preparation: PreparationSettings
    set_aside: dict[str, str]  # feature -> reason, on all patients; every training set decides for itself

    @classmethod
    def of(cls, cohort: Cohort, settings: PreparationSettings) -> Self:
        cohort = for_modelling(cohort, settings)
        patients = patients_of(cohort, settings)
        check_preparation(patients, settings)
        if unknown := [name for name in dict(settings).get("unordered", ()) if name not in patients.clinical]:
            raise InputError(
                f"{unknown[0]} is not a clinical variable. This cohort has: {listed(patients.clinical, 12)}."
            )
        reasons = {
            patients.features[index]: reason
            for reason, features in set_aside(patients.radiomic, settings).items()
            for index in features.nonzero()[0]
        }
        return cls(cohort, patients, Population.of(cohort), settings.part(PreparationSettings), reasons)

    @property
    def notes(self) -> list[str]:
        return [
            f"Set aside as {reason}: {listed((name for name, own in self.set_aside.items() if own == reason), 10)}."
            for reason in dict.fromkeys(self.set_aside.values())
        ]

    def features(self) -> Design:
        """The radiomic features, prepared on all patients: for describing them, never for scoring a model."""
        design = Builder(self.preparation, self.patients).training.candidates("radiomic")
        if not self.patients.features:
            raise InputError(
                "This analysis needs radiomic features, and no column of this cohort has that role."
            )
        if not design.variables:
            raise InputError(f"No radiomic feature passes the feature filter. {' '.join(self.notes)}")
        return design
