"""What a harmonisation method supplies, and what it inherits."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.step import Step
from radiomics_core.evaluation.clusters import one_row_each

FEWEST_TO_ESTIMATE = 4


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """Features, which may be missing, and where they come from."""

    values: Floats
    scanner: Ints  # positions in `names`
    names: tuple[str, ...]
    covariates: Floats  # may have no columns
    patient: Ints  # shared by a patient's rows

    def take(self, rows: Bools) -> "FeatureMatrix":
        return FeatureMatrix(
            self.values[rows], self.scanner[rows], self.names, self.covariates[rows], self.patient[rows]
        )

    def patients_per_scanner(self) -> Ints:
        first = one_row_each(self.patient, self.scanner)
        return np.bincount(self.scanner[first], minlength=len(self.names))


class Harmoniser(Step, ABC):
    """Gives each scanner a location and a scale per feature, and stores them, so one patient can be scored alone.

    A method supplies `estimate`. One that keeps the features' units also overrides `adjust`.
    """

    # Smaller scanners are left out of the cohort, unless the user sets another minimum.
    min_patients: ClassVar[int] = 8
    takes_covariates: ClassVar[bool] = False  # and a reference scanner
    depends_on_scanner: ClassVar[bool] = True
    # One feature's estimate depends on the others, so registering a scanner needs them all.
    borrows_across_features: ClassVar[bool] = False

    def __init__(self, reference: str | None = None) -> None:
        self.reference = reference

    @abstractmethod
    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        """The location and the scale of each feature, from the patients of one scanner."""

    def fit_pooled(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        """Learn what the scanners share. Return the location and scale for a scanner with none of its own."""
        return self.estimate(matrix)

    def adjust(self, matrix: FeatureMatrix, location: Floats, scale: Floats) -> Floats:
        """`location` and `scale` have a row per patient."""
        return (matrix.values - location) / scale

    def fit(self, matrix: FeatureMatrix) -> Self:
        self.scanners_: list[str] = []
        # A row per scanner, then the pooled one.
        self.parameters_ = np.array([self.fit_pooled(matrix)])
        return self._add_scanners(matrix)

    def registered(self, matrix: FeatureMatrix) -> Self:
        """A copy that also knows the new scanners in `matrix`, from their features alone."""
        return copy(self)._add_scanners(matrix)

    def transform(self, matrix: FeatureMatrix) -> Floats:
        known = {name: index for index, name in enumerate(self.scanners_)}
        rows = np.array([known.get(name, -1) for name in matrix.names])[matrix.scanner]
        return self.adjust(matrix, self.parameters_[rows, 0], self.parameters_[rows, 1])

    def _add_scanners(self, matrix: FeatureMatrix) -> Self:
        large = np.flatnonzero(matrix.patients_per_scanner() >= FEWEST_TO_ESTIMATE)
        new = [code for code in large if matrix.names[code] not in self.scanners_]
        own = [self.estimate(matrix.take(matrix.scanner == code)) for code in new]
        pooled = self.parameters_[-1]
        # A feature that a scanner never measured has no estimate there.
        estimates = [np.where(np.isnan(estimate), pooled, estimate) for estimate in own]
        self.scanners_ = [*self.scanners_, *(matrix.names[code] for code in new)]
        self.parameters_ = np.array([*self.parameters_[:-1], *estimates, pooled])
        scales = self.parameters_[:, 1]
        scales[scales == 0] = 1  # a feature with no spread is only centred
        return self
