"""What each variable of a linear model contributes: to one patient's risk, and over its range in a nomogram."""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.pipeline.frozen.equation import Category, Equation, Number, Patient, Value
from radiomics_core.pipeline.frozen.inputs import Input

RAD_SCORE = "Rad-score"
MOST_LINES = 20
MOST_RAD_SCORE_LINES = 10
_CURVE_TICKS = [1, 2, 5, 10, 15, 18, 19]  # among an Input's percentiles


class Scale(NamedTuple):
    """One line of a nomogram."""

    name: str
    labels: list[str]
    points: Floats


class Nomogram(NamedTuple):
    """log-odds = `lowest` + total points * `per_point`."""

    scales: list[Scale]
    lowest: float
    per_point: float
    categories: set[str]
    has_rad_score: bool


def contributions(equation: Equation, patient: Patient, scanner: str) -> dict[str, float]:
    """In log-odds, against the equation's example. A long Rad-score counts as one variable."""
    example, parts = equation.example(scanner), dict[str, float]()
    as_one = {one.name for one in equation.rad_score if len(equation.rad_score) > MOST_RAD_SCORE_LINES}
    for one in equation.variables:
        name = RAD_SCORE if one.name in as_one else one.name
        own, typical = (equation.working(one, whose, scanner).adds for whose in (patient, example))
        parts[name] = parts.get(name, 0.0) + own - typical
    return parts


def nomogram(equation: Equation, inputs: list[Input], scanner: str) -> Nomogram | None:
    """In the variables' own units, on one scanner. None unless their ranges are known and their effects add up."""
    features = equation.rad_score
    is_long = len(features) > MOST_RAD_SCORE_LINES or len(equation.variables) > MOST_LINES
    has_rad_score = bool(features) and (is_long or _interact(equation, features))
    summed = {one.name for one in features if has_rad_score}
    variables = [one for one in equation.variables if one.name not in summed]
    has_rules = any(isinstance(one, Number) and one.rules for one in variables)
    lines = {one.name: one for one in [*(equation.covariates if has_rules else []), *variables]}
    items = [item for item in inputs if item.name in lines]
    if len(items) + has_rad_score > MOST_LINES or _interact(equation, variables):
        return None
    if not all(item.levels or item.limits for item in items):
        return None
    example = equation.example(scanner)

    def total(changes: Patient) -> float:
        return sum(equation.working(one, example | dict(changes), scanner).adds for one in variables)

    typical, scales = total({}), []
    for item in items:
        ticks = _ticks(equation, lines[item.name], item, example, scanner)
        effects = np.array([total({item.name: value}) for value in ticks.values()]) - typical
        scales.append(Scale(item.name, list(ticks), effects))
    if has_rad_score and equation.rad_score_range:
        scores = round_ticks(*equation.rad_score_range)
        scales.append(Scale(RAD_SCORE, [f"{score:g}" for score in scores], np.array(scores)))
    per_point = max((float(np.ptp(scale.points)) for scale in scales), default=0) / 100
    if per_point == 0:
        return None
    return Nomogram(
        [scale._replace(points=(scale.points - scale.points.min()) / per_point) for scale in scales],
        equation.intercept + typical + sum(float(scale.points.min()) for scale in scales),
        per_point,
        {name for name, one in lines.items() if isinstance(one, Category) or one.split_at is not None},
        has_rad_score,
    )


def round_ticks(low: float, high: float) -> list[float]:
    """Up to about seven round values that cover the range."""
    rough = max(high - low, 1e-300) / 6
    magnitude = 10 ** np.floor(np.log10(rough))
    step = magnitude * next(size for size in (1, 2, 5, 10) if size * magnitude >= rough)
    return [float(index * step) for index in range(int(np.floor(low / step)), int(np.ceil(high / step)) + 1)]


def _interact(equation: Equation, variables: list[Category | Number] | list[Number]) -> bool:
    """Whether a covariate's effect depends on other values, because one or the other is not straight."""
    covariates = {one.name for one in equation.covariates}
    numbers = [one for one in variables if isinstance(one, Number)]
    harmonised = [one for one in numbers if one.rules]
    bent = [one for one in numbers if one.rules or (one.name in covariates and one.split_at is not None)]
    return bool(covariates and harmonised) and not all(one.is_straight for one in bent)


def _ticks(
    equation: Equation, one: Category | Number, item: Input, example: Patient, scanner: str
) -> dict[str, Value]:
    if isinstance(one, Category):
        return {level: level for level in one.levels}
    assert item.limits is not None
    low, high = item.limits
    if one.split_at is not None:
        at, width = equation.measured(one, one.split_at, example, scanner), high - low
        return {f"up to {at:.4g}": at - width, f"above {at:.4g}": at + width}
    values = round_ticks(low, high) if low < high else [low]
    if not one.is_straight and low < high:
        # A curve is steepest where the patients are, which may be one corner of an even scale.
        inner = [item.percentiles[index] for index in _CURVE_TICKS]
        digits = 2 + int(np.log10(max(abs(inner[3]) / ((inner[4] - inner[2]) or high - low), 1)))
        rounded = [float(f"{value:.{digits}g}") for value in inner]
        # Normal scores are level out there, but a log goes on rising.
        outer = [value for value in values if one.log_shift is not None and value > rounded[-1]]
        values = sorted({values[0], *rounded, *outer, values[-1]})
    return {f"{value:g}": value for value in values}
