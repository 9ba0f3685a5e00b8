"""What a harmonisation method supplies, and what it inherits."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.step import Step
from radiomics_core.evaluation.clusters import one_row_each
from radiomics_core.harmonise.rules import Line, Rule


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
    """Stores two parameters per scanner and feature, so one patient can be scored alone.

    A method supplies `estimate`. Unless it also overrides `adjust` and `as_rule`, they are a location and a
    scale. Each may be a number per feature, or a row of numbers.
    """

    # Smaller scanners are left out of the cohort, unless the user sets another minimum.
    min_patients: ClassVar[int] = 8
    # A scanner with fewer training patients takes the pooled parameters.
    fewest_to_estimate: ClassVar[int] = 4
    takes_covariates: ClassVar[bool] = False  # and a reference scanner
    depends_on_scanner: ClassVar[bool] = True
    keeps_units: ClassVar[bool] = False
    # One feature's estimate depends on the others, so registering a scanner needs them all.
    borrows_across_features: ClassVar[bool] = False

    def __init__(self, reference: str | None = None) -> None:
        self.reference = reference

    @abstractmethod
    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        """From the patients of one scanner. A feature that gets NaN takes the pooled parameters there."""

    def fit_pooled(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        """Learn what the scanners share. Return the parameters for a scanner with none of its own."""
        return self.estimate(matrix)

    def adjust(self, matrix: FeatureMatrix, location: Floats, scale: Floats, /) -> Floats:
        """The harmonised values of one scanner's patients."""
        return (matrix.values - location) / _divisor(scale)

    def as_rule(self, feature: int, location: Floats, scale: Floats, /) -> Rule:
        """What `adjust` does to one feature."""
        slope = 1 / _divisor(scale)[feature]
        return Line(float(-location[feature] * slope), float(slope))

    def fit(self, matrix: FeatureMatrix) -> Self:
        self.scanners_: list[str] = []
        # A row per scanner, then the pooled one.
        self.parameters_ = np.array([self.fit_pooled(matrix)])
        return self._add_scanners(matrix)

    def registered(self, matrix: FeatureMatrix) -> Self:
        """A copy that also knows the new scanners in `matrix`, from their features alone."""
        return copy(self)._add_scanners(matrix)

    def transform(self, matrix: FeatureMatrix) -> Floats:
        harmonised = np.empty(matrix.values.shape)
        for code in np.unique(matrix.scanner):
            rows = matrix.scanner == code
            harmonised[rows] = self.adjust(matrix.take(rows), *self._parameters_of(matrix.names[code]))
        return harmonised

    def rule(self, scanner: str | None, feature: int) -> Rule:
        """What `transform` does to a column of the matrix. None, like any unknown scanner, gets the pooled rule."""
        return self.as_rule(feature, *self._parameters_of(scanner))

    def _parameters_of(self, scanner: str | None) -> Floats:
        return self.parameters_[self.scanners_.index(scanner) if scanner in self.scanners_ else -1]

    def _add_scanners(self, matrix: FeatureMatrix) -> Self:
        large = np.flatnonzero(matrix.patients_per_scanner() >= self.fewest_to_estimate)
        new = [code for code in large if matrix.names[code] not in self.scanners_]
        own = [self.estimate(matrix.take(matrix.scanner == code)) for code in new]
        pooled = self.parameters_[-1]
        estimates = [np.where(np.isnan(estimate), pooled, estimate) for estimate in own]
        self.scanners_ = [*self.scanners_, *(matrix.names[code] for code in new)]
        self.parameters_ = np.array([*self.parameters_[:-1], *estimates, pooled])
        return self


def _divisor(scale: Floats) -> Floats:
    """A feature with no spread is only centred."""
    return np.where(scale == 0, 1.0, scale)
