"""Clinical variables as columns of numbers. None is ever dropped for missing values."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.step import Step
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.models.design import Variable
from radiomics_core.pipeline.patients import Column, Patients


class ClinicalCoder(Step):
    """A missing category is the level "unknown"; a missing number takes the median and an indicator.

    A level that training never saw counts as the reference. A variable that never varied is left out.
    """

    def fit(self, patients: Patients) -> Self:
        self.levels_: dict[str, list[str]] = {}
        self.medians_: dict[str, float] = {}
        self.with_indicator_: list[str] = []
        self.volume_ = patients.volume
        for name, (values, levels) in patients.clinical.items():
            known = np.sort(values[~np.isnan(values)])
            has_missing = len(known) < len(values)
            if levels is not None:
                seen = [levels[code] for code in np.flatnonzero(np.bincount(known.astype(int)))]
                seen += [UNKNOWN] if has_missing and UNKNOWN not in seen else []
                if len(seen) > 1:
                    self.levels_[name] = seen
            elif len(known) and (has_missing or known[0] < known[-1]):
                self.medians_[name] = float(known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2
                self.with_indicator_ += [name] if has_missing else []
        return self

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(
            Variable(
                name,
                "volume" if name == self.volume_ else "clinical",
                tuple(self.levels_.get(name, ())),
                name in self.with_indicator_,
            )
            for name in sorted([*self.levels_, *self.medians_])
        )

    def transform(self, patients: Patients) -> dict[str, Floats]:
        """Each variable's columns, in the order of `variables`."""
        return {
            name: self._coded(name, patients.clinical[name])
            for name in sorted([*self.levels_, *self.medians_])
        }

    def _coded(self, name: str, column: Column) -> Floats:
        missing = np.isnan(column.values)
        if name in self.medians_:
            filled = np.where(missing, self.medians_[name], column.values)
            return np.column_stack([filled, missing]) if name in self.with_indicator_ else filled[:, None]
        coding = np.equal.outer([*(column.levels or ()), UNKNOWN], self.levels_[name][1:]).astype(float)
        return coding[np.where(missing, -1, column.values).astype(int)]
