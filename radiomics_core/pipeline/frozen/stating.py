"""Reads the Equation off a frozen model, or off a pipeline that has just been fitted."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.harmonise.rules import Curve, Line
from radiomics_core.models.design import Design, Variable
from radiomics_core.models.model import Model
from radiomics_core.pipeline.builder import ModelStage
from radiomics_core.pipeline.eligibility import POOLED, pooled_scanners
from radiomics_core.pipeline.frozen.equation import Category, Equation, Number
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.patients import patient_names
from radiomics_core.pipeline.predictors import candidates
from radiomics_core.pipeline.preparer import Preparer
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.selection.backward import Backward
from radiomics_core.selection.selector import Selector
from radiomics_core.solvers.normal_scores import FEWEST_IN_A_KNOT

# A patient at the median must stay below the split, whichever way their harmonised value is rounded.
_ABOVE_ROUNDING = 1e-7


def equation_of(model: RiskModel, is_private: bool = False) -> Equation | None:
    """None unless the model is linear."""
    if not model.is_linear:
        return None
    fitted, inputs = model.scorer, {item.name: item for item in model.inputs}
    if isinstance(fitted, Formula):
        return _calibrated(_of_formula(fitted, inputs.values()), *model.calibration)
    pooled = [name for name, batch in model.scanner_aliases.items() if batch == POOLED]
    steps = _Steps(fitted.preparer, fitted.selector, fitted.classifier, inputs, bool(model.scanner_column))
    return _calibrated(steps.equation(fitted.recipe["predictors"], pooled, is_private), *model.calibration)


def fitted_equation(cohort: Cohort, recipe: Recipe, preparer: Preparer, stage: ModelStage) -> Equation | None:
    """Of a stage fitted on `cohort`. None unless its scores are linear and need no calibration."""
    if not stage.model.is_calibrated or stage.model.linear_terms() is None:
        return None
    categories = {
        one.name: Input(name=one.name, levels=one.levels).described_by(cohort.table[one.name])
        for one in preparer.coder.variables
        if one.levels
    }
    steps = _Steps(preparer, stage.selector, stage.model, categories, bool(cohort.roles.scanner))
    is_private = singles_out(cohort, recipe, preparer, stage)
    return steps.equation(recipe.predictors, pooled_scanners(cohort, recipe), is_private)


def singles_out(cohort: Cohort, recipe: Recipe, preparer: Preparer, stage: ModelStage) -> bool:
    """Whether a scanner, or a covariate's level, has fewer patients with a harmonised feature than a knot takes.

    Leaving out that group's numbers would not do: they follow from the pooled ones less the other groups'.
    """
    features = {variable.name for variable in stage.training.variables if variable.kind == "radiomic"}
    harmonised = [name for name in stage.variables_used() if name in features and name not in recipe.exempt]
    if not (harmonised and preparer.harmoniser.depends_on_scanner):
        return False
    covariates = (cohort.table[name] for name in recipe.covariates)
    groupings = [
        cohort.scanners.mask(cohort.scanners.isin(pooled_scanners(cohort, recipe)), POOLED),
        *(column if column.dtype == "category" else column.isna() for column in covariates),
    ]
    known = pd.DataFrame(~np.isnan(cohort.table[harmonised].to_numpy(float)))
    patients = patient_names(cohort).to_numpy()
    for groups in groupings:
        each_patient = known.groupby([groups.factorize()[0], patients]).any()
        counts = each_patient.groupby(level=0).sum().to_numpy()
        if ((counts > 0) & (counts < FEWEST_IN_A_KNOT)).any():
            return True
    return False


class _Steps:
    def __init__(
        self, preparer: Preparer, selector: Selector, model: Model, inputs: dict[str, Input], by_scanner: bool
    ) -> None:
        self.preparer, self.selector, self.model, self.inputs = preparer, selector, model, inputs
        self.splits = selector.split_at_ if isinstance(selector, Backward) else {}
        self.medians = dict(zip(preparer.features_, preparer.medians_.tolist(), strict=True))
        known = preparer.harmoniser.scanners_
        self.scanners = known if by_scanner else []
        self.rules_for = [*known, None] if by_scanner else [next(iter(known), None)]

    def equation(self, predictors: str, pooled: list[str], is_private: bool) -> Equation:
        linear = self.model.linear_terms()
        assert linear is not None
        intercept, coefficients = linear
        chosen = self.selector.transform(self._candidates(predictors))
        starts = np.searchsorted(chosen.variable_of_column, np.arange(len(chosen.variables) + 1))
        variables = [
            self._variable(variable, coefficients[start:stop], start)
            for variable, start, stop in zip(chosen.variables, starts, starts[1:], strict=False)
            if coefficients[start:stop].any()
        ]
        has_rules = any(isinstance(one, Number) and one.rules for one in variables)
        covariates = [
            self._coded(variable, np.zeros(len(variable.columns)))
            for variable in self.preparer.coder.variables
            if has_rules and variable.name in self.preparer.settings.covariates
        ]
        return Equation(
            intercept=intercept,
            variables=variables,
            scanners=self.scanners if has_rules else [],
            scanner_aliases=dict.fromkeys(pooled, POOLED) if has_rules and POOLED in self.scanners else {},
            covariates=covariates,
            rad_score_range=self.model.rad_score_range(),
            is_private=is_private,
        )

    def _candidates(self, predictors: str) -> Design:
        variables, nobody = self.preparer.variables, np.empty(0, np.int64)
        values = np.empty((0, sum(len(variable.columns) for variable in variables)))
        return candidates(Design(values, variables, nobody, nobody), predictors)

    def _variable(self, variable: Variable, coefficients: Floats, column: int) -> Category | Number:
        split_at = self.splits.get(variable.name)
        if split_at is not None:
            variable = Variable(variable.name, variable.kind)
        coded = self._coded(variable, coefficients)
        if isinstance(coded, Category):
            return coded
        if split_at is not None and coded.rules:
            split_at += _ABOVE_ROUNDING * (abs(split_at) + (not self.preparer.harmoniser.keeps_units))
        log_shift, knots = self.model.transform_of(column)
        return coded.model_copy(
            update={"split_at": split_at, "log_shift": log_shift, "normal_scores": knots and Curve(*knots)}
        )

    def _coded(self, variable: Variable, coefficients: Floats) -> Category | Number:
        """As the preparation leaves it."""
        name = variable.name
        if variable.levels:
            levels = dict(zip(variable.levels, [0.0, *coefficients], strict=True))
            return Category(name=name, levels=levels, typical=_commonest(self.inputs[name]))
        is_feature = variable.kind == "radiomic"
        median = (self.medians if is_feature else self.preparer.coder.medians_)[name]
        rules = [self.preparer.rule(scanner, name) for scanner in self.rules_for] if is_feature else []
        return Number(
            name=name,
            rules=[] if all(rule[:2] == (0, 1) for rule in rules) else rules,
            fill_in=median,
            coefficient=coefficients[0],
            if_missing=coefficients[1] if variable.has_indicator else None,
            in_rad_score=is_feature and self.model.rad_score_range() is not None,
            typical=median,
        )


def _commonest(item: Input) -> str:
    assert item.levels is not None
    counts = dict(zip(item.levels, item.level_counts, strict=False))
    return max(item.levels, key=lambda level: (level != UNKNOWN, counts.get(level, 0)))


def _of_formula(formula: Formula, inputs: Iterable[Input]) -> Equation:
    """A formula knows no patients, so its example is mid-range, or else 1."""
    coefficients = {(term.variable, term.level): term.coefficient for term in formula.terms}
    variables: list[Category | Number] = []
    for item in inputs:
        if item.levels:
            levels = {level: coefficients.get((item.name, level), 0.0) for level in item.levels}
            variables.append(Category(name=item.name, levels=levels, typical=item.levels[-1]))
            continue
        number = Number(name=item.name, coefficient=coefficients[item.name, None], typical=1.0)
        if item.limits:
            low, high = item.limits
            rescaled = Line(-low / (high - low), 1 / (high - low))
            number = number.model_copy(update={"rules": [rescaled], "typical": 0.5})
        variables.append(number)
    return Equation(intercept=formula.intercept, variables=variables)


def _calibrated(equation: Equation, intercept: float, slope: float) -> Equation:
    def scaled(one: Category | Number) -> Category | Number:
        if isinstance(one, Category):
            return one.model_copy(update={"levels": {name: slope * own for name, own in one.levels.items()}})
        if_missing = one.if_missing and slope * one.if_missing
        return one.model_copy(update={"coefficient": slope * one.coefficient, "if_missing": if_missing})

    limits = equation.rad_score_range
    return equation.model_copy(
        update={
            "intercept": intercept + slope * equation.intercept,
            "variables": [scaled(one) for one in equation.variables],
            "calibration": (intercept, slope),
            "rad_score_range": limits and (slope * limits[0], slope * limits[1]),
        }
    )
