"""An Equation as one table: a row per variable or level, and a column per step, in the order of the steps."""

from typing import Any

import pandas as pd
from scipy.special import expit

from radiomics_core.harmonise.rules import Curve, Rule
from radiomics_core.pipeline.frozen.equation import Category, Equation, Number, Value

ANY_OTHER = "any other scanner"
_AFTER_HARMONISING = [
    "If missing",
    "1 if above",
    "Log shift",
    "Knots",
    "Scores",
    "Coefficient",
    "Add if missing",
]
_EXAMPLE = ["Example value", "Example adds"]

Row = dict[str, Any]


def whole_table(equation: Equation) -> pd.DataFrame:
    """Columns that no row needs are left out. A list of knots is one cell, so that 1,000 features stay 1,000 rows."""
    scanner = equation.first_scanner
    example = equation.example(scanner)
    rows: list[Row] = [
        {"Part": "Intercept", "Coefficient": equation.intercept, "Example adds": equation.intercept}
    ]
    harmonising: Row = {}
    for one in equation.variables:
        by_scanner = {
            f"{step} ({name})" if name else step: cell
            for name, cells in rule_cells(equation, one).items()
            for step, cell in cells.items()
        }
        harmonising |= by_scanner
        adds = equation.working(one, example, scanner).adds
        part = "Rad-score" if isinstance(one, Number) and one.in_rad_score else "Variable"
        rows += [{"Part": part} | by_scanner | row for row in _with_example(one, example[one.name], adds)]
    for one in equation.covariates:
        for row in _with_example(one, example[one.name], None):
            rows.append(row | {"Part": "Covariate", "Coefficient": None, "Add if missing": None})
    rows += [
        {"Part": "Scanner", "Level": name, "Counts as": batch}
        for name, batch in equation.scanner_aliases.items()
    ]
    if equation.scanners:
        rows.append({"Part": "Scanner", "Example value": scanner})
    log_odds = equation.linear_predictor(example, scanner)
    rows += [
        {"Part": "Log-odds", "Example adds": log_odds},
        {"Part": "Risk", "Example adds": expit(log_odds)},
    ]
    columns = ["Part", "Variable", "Level", "Counts as", *harmonising, *_AFTER_HARMONISING, *_EXAMPLE]
    return pd.DataFrame(rows, columns=columns).dropna(axis=1, how="all").map(_listed)


def variable_rows(one: Category | Number) -> list[Row]:
    """All but the harmonisation."""
    if isinstance(one, Category):
        return [
            {"Variable": one.name, "Level": level, "Coefficient": own} for level, own in one.levels.items()
        ]
    knots, scores = one.normal_scores or (None, None)
    cells = one.fill_in, one.split_at, one.log_shift, knots, scores, one.coefficient, one.if_missing
    return [{"Variable": one.name} | dict(zip(_AFTER_HARMONISING, cells, strict=True))]


def rule_cells(equation: Equation, one: Category | Number) -> dict[str, Row]:
    """For each scanner, or under the name "" if there is one rule for all."""
    if isinstance(one, Category) or not one.rules:
        return {}
    names = [*equation.scanners, ANY_OTHER] if equation.scanners else [""]
    covariates = list(equation.covariate_columns({}))
    return {name: _cells(rule, covariates) for name, rule in zip(names, one.rules, strict=True)}


def as_list(numbers: tuple[float, ...], digits: int) -> str:
    """In brackets, so that no spreadsheet takes a leading minus for a formula."""
    return f"[{', '.join([f'{number:.{digits}g}' for number in numbers])}]"


def _cells(rule: Rule, covariates: list[str]) -> Row:
    if isinstance(rule, Curve):
        return {"Measured knots": rule.at, "Harmonised scores": rule.scores}
    slopes = {f"Add per {name}": slope for name, slope in zip(covariates, rule.covariate_slopes, strict=True)}
    return {"Subtract": 0 - rule.intercept / rule.slope, "Divide by": 1 / rule.slope} | slopes


def _with_example(one: Category | Number, value: Value, adds: float | None) -> list[Row]:
    example = {"Example value": value, "Example adds": adds}
    return [row | example if row.get("Level", value) == value else row for row in variable_rows(one)]


def _listed(cell: Any) -> Any:
    return as_list(cell, 10) if isinstance(cell, tuple) else cell
