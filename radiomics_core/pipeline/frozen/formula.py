"""A published logistic formula."""

from typing import Self

import numpy as np
import pandas as pd
from pydantic import FiniteFloat, model_validator

from radiomics_core.base.arrays import Floats
from radiomics_core.base.settings import Settings, setting
from radiomics_core.pipeline.frozen.inputs import Input

OTHER_LEVELS = "any other"


class FormulaTerm(Settings):
    """For a category: one of its levels. For a number: optionally (x - minimum) / (maximum - minimum)."""

    variable: str
    coefficient: FiniteFloat
    level: str | None = None
    minimum: FiniteFloat | None = None
    maximum: FiniteFloat | None = None

    @model_validator(mode="after")
    def _check_rescaling(self) -> Self:
        if self.minimum is None and self.maximum is None:
            return self
        if (
            self.level is not None
            or self.minimum is None
            or self.maximum is None
            or self.minimum >= self.maximum
        ):
            raise ValueError(
                f"To rescale {self.variable}, it must be a number, with a minimum below its maximum."
            )
        return self


class Formula(Settings):
    """A level with coefficient 0 is the reference. If none is given, every level that is not listed is."""

    intercept: FiniteFloat = setting(0.0, "Intercept", "The constant of the formula, in log-odds.")
    terms: tuple[FormulaTerm, ...]

    @model_validator(mode="after")
    def _check_terms(self) -> Self:
        if not self.terms:
            raise ValueError("A formula needs at least one variable with a coefficient.")
        for variable in {term.variable for term in self.terms}:
            levels = [term.level for term in self.terms if term.variable == variable]
            if len(set(levels)) < len(levels) or (None in levels and len(levels) > 1):
                raise ValueError(
                    f"{variable} is listed twice. Give a number once, and a category once per level."
                )
        return self

    def inputs(self) -> list[Input]:
        inputs = []
        for variable in dict.fromkeys(term.variable for term in self.terms):
            terms = sorted(
                (term for term in self.terms if term.variable == variable), key=lambda t: t.coefficient != 0
            )
            levels, first = tuple(term.level for term in terms if term.level is not None), terms[0]
            if levels and first.coefficient != 0:
                inputs.append(
                    Input(name=variable, levels=(OTHER_LEVELS, *levels), other_levels_are_reference=True)
                )
            elif first.minimum is None or first.maximum is None:
                inputs.append(Input(name=variable, levels=levels or None))
            else:
                inputs.append(Input(name=variable, limits=(first.minimum, first.maximum)))
        return inputs

    def scores(self, values: pd.DataFrame) -> Floats:
        scores = np.full(len(values), self.intercept)
        for term in self.terms:
            column = values[term.variable] if term.level is None else values[term.variable] == term.level
            if term.minimum is not None and term.maximum is not None:
                column = (column - term.minimum) / (term.maximum - term.minimum)
            scores += term.coefficient * column.to_numpy(float)
        return scores
