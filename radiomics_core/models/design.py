"""The numbers that selectors and models see."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.evaluation.splits import stratified_folds
from radiomics_core.targets.target import Target


@dataclass(frozen=True)
class Variable:
    """One predictor, selected or dropped whole.

    A category has a 0/1 column for each of its `levels` but the first, the reference. A number has one
    column, and a second that marks missing values if it `has_indicator`.
    """

    name: str
    kind: Literal["radiomic", "clinical", "volume"]
    levels: tuple[str, ...] = ()
    has_indicator: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        if self.levels:
            return tuple(f"{self.name}: {level}" for level in self.levels[1:])
        return (self.name, f"{self.name}: missing") if self.has_indicator else (self.name,)


@dataclass(frozen=True, eq=False)
class Design:
    """`values` is finite and C-ordered, with the columns of `variables` side by side. It is not scaled."""

    values: Floats
    variables: tuple[Variable, ...]
    scanner: Ints  # the groups within which AUC counts pairs
    patient: Ints  # shared by a patient's lesions, and by their copies in a bootstrap sample

    @classmethod
    def of(cls, values: Floats, scanner: Ints | None = None) -> Self:
        """A design of plain numbers, one variable per column."""
        rows, columns = values.shape
        variables = tuple(Variable(f"x{index:05}", "radiomic") for index in range(columns))
        groups = np.zeros(rows, np.int64) if scanner is None else scanner
        return cls(np.ascontiguousarray(values, float), variables, groups, np.arange(rows))

    @cached_property
    def variable_of_column(self) -> Ints:
        widths = [len(v.levels) - 1 if v.levels else 1 + v.has_indicator for v in self.variables]
        return np.arange(len(widths)).repeat(widths)

    @cached_property
    def kinds(self) -> NDArray[np.str_]:
        return np.array([variable.kind for variable in self.variables], "U8")

    def take(self, rows: Bools | Ints) -> Self:
        return type(self)(self.values[rows], self.variables, self.scanner[rows], self.patient[rows])

    def select(self, chosen: Bools) -> Self:
        """Keep the variables for which `chosen` is true."""
        variables = tuple(compress(self.variables, chosen.tolist()))
        if len(variables) == len(self.variables):
            return self
        values = self.values.compress(chosen[self.variable_of_column], axis=1)
        return type(self)(values, variables, self.scanner, self.patient)

    def folds(self, target: Target, count: int, rng: np.random.Generator) -> Ints:
        return stratified_folds(target.strata, self.scanner, self.patient, count, rng)
