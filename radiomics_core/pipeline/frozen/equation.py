"""A linear model as printable numbers. Every table, worked example and nomogram is drawn from this."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.harmonise.rules import Curve, Line, Rule

Value = float | str | None
Patient = Mapping[str, Value]


class Category(Record):
    name: str
    levels: dict[str, float]  # what each adds; the reference is first
    typical: str

    def columns(self, value: Value) -> dict[str, float]:
        """As a covariate."""
        return {f"{self.name}: {level}": float(level == self.level(value)) for level in list(self.levels)[1:]}

    def level(self, value: Value) -> str:
        return UNKNOWN if pd.isna(value) else str(value)


class Number(Record):
    """The steps that it has apply in the order of these fields."""

    name: str
    rules: list[Rule] = []  # one for each of the equation's scanners, then one for any other
    fill_in: float | None = None
    split_at: float | None = None
    log_shift: float | None = None
    normal_scores: Curve | None = None
    coefficient: float = 0.0
    if_missing: float | None = None  # the coefficient of its indicator
    in_rad_score: bool = False
    typical: float  # after its rule

    @property
    def is_straight(self) -> bool:
        bends = self.split_at, self.log_shift, self.normal_scores
        return all(bend is None for bend in bends) and all(isinstance(rule, Line) for rule in self.rules)

    def columns(self, value: Value) -> dict[str, float]:
        """As a covariate."""
        indicator = {} if self.if_missing is None else {f"{self.name}: missing": float(pd.isna(value))}
        return {self.name: self.filled(value)} | indicator

    def filled(self, value: Value) -> float:
        if value is None or pd.isna(value):
            return math.nan if self.fill_in is None else self.fill_in
        return float(value)

    def transformed(self, number: float) -> float:
        if self.split_at is not None:
            number = float(number > self.split_at)
        if self.log_shift is not None:
            number = math.log(max(number, 0) + self.log_shift)
        return float(np.interp(number, *self.normal_scores)) if self.normal_scores else number


class Working(NamedTuple):
    """One variable of one patient, on its way into the sum. A level has no steps."""

    harmonised: float | None
    enters_as: float | None
    adds: float


class Equation(Record):
    """The linear predictor is the intercept plus what each variable adds. A calibration is multiplied in."""

    intercept: float
    variables: list[Category | Number]
    scanners: list[str] = []  # none if the risk does not depend on the scanner
    scanner_aliases: dict[str, str] = {}
    covariates: list[Category | Number] = []  # of the Lines among the rules
    calibration: tuple[float, float] = (0.0, 1.0)
    rad_score_range: tuple[float, float] | None = None  # among the development patients
    is_private: bool = False  # it rests on so few patients somewhere that it gives their values away

    @cached_property
    def rad_score(self) -> list[Number]:
        return [one for one in self.variables if isinstance(one, Number) and one.in_rad_score]

    @property
    def first_scanner(self) -> str:
        return next(iter(self.scanners), "")

    def working(self, variable: Category | Number, patient: Patient, scanner: str) -> Working:
        value = patient[variable.name]
        if isinstance(variable, Category):
            return Working(None, None, variable.levels.get(variable.level(value), math.nan))
        number, is_missing = variable.filled(value), pd.isna(value)
        if variable.rules and not is_missing:
            rule = self._rule(variable, scanner)
            if isinstance(rule, Curve):
                number = float(np.interp(number, *rule))
            else:
                number = self._offset(rule, patient) + rule.slope * number
        entered = variable.transformed(number)
        extra = variable.if_missing if is_missing and variable.if_missing else 0.0
        return Working(number if variable.rules else None, entered, variable.coefficient * entered + extra)

    def linear_predictor(self, patient: Patient, scanner: str) -> float:
        return self.intercept + sum(self.working(one, patient, scanner).adds for one in self.variables)

    def measured(self, variable: Number, harmonised: float, patient: Patient, scanner: str) -> float:
        """The value that the variable's rule takes to `harmonised`."""
        if not variable.rules:
            return harmonised
        rule = self._rule(variable, scanner)
        if isinstance(rule, Curve):
            return float(np.interp(harmonised, rule.scores, rule.at))
        return (harmonised - self._offset(rule, patient)) / rule.slope

    def example(self, scanner: str) -> dict[str, Value]:
        """Nobody real: each variable's own commonest level or rounded median, as that scanner would measure it."""
        patient: dict[str, Value] = {}
        for one in [*self.covariates, *self.variables]:
            if isinstance(one, Category):
                patient.setdefault(one.name, one.typical)
            else:
                patient.setdefault(
                    one.name, float(f"{self.measured(one, one.typical, patient, scanner):.3g}")
                )
        return patient

    def covariate_columns(self, patient: Patient) -> dict[str, float]:
        return {
            column: number
            for covariate in self.covariates
            for column, number in covariate.columns(patient.get(covariate.name)).items()
        }

    def _rule(self, variable: Number, scanner: str) -> Rule:
        return variable.rules[self.scanners.index(scanner) if scanner in self.scanners else -1]

    def _offset(self, line: Line, patient: Patient) -> float:
        if not line.covariate_slopes:
            return line.intercept
        return line.intercept + float(
            np.dot(line.covariate_slopes, list(self.covariate_columns(patient).values()))
        )
