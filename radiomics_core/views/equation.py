"""A linear model's equation, its worked example and its nomogram, wherever a model is shown."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from scipy.special import expit

from radiomics_core.base.phrases import listed, mid_sentence
from radiomics_core.figures.explanation import nomogram_chart
from radiomics_core.pipeline.frozen.equation import Category, Equation, Number
from radiomics_core.pipeline.frozen.equation_table import Row, as_list, rule_cells, variable_rows, whole_table
from radiomics_core.pipeline.frozen.explaining import RAD_SCORE, nomogram
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.solvers.normal_scores import FEWEST_IN_A_KNOT
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Notes, Table

_LONGEST_RAD_SCORE = 20
LARGEST_TERMS = 10
_MOST_HARMONISED = 50
_DIGITS = 6
_WITHHELD = (
    f"Fewer than {FEWEST_IN_A_KNOT} patients of a scanner, or of a covariate's level, have one of the features, so "
    "the equation would give their values away. Links and reports leave it out, with its nomogram. Treat it and "
    "the model file as patient data, or raise the fewest patients per scanner."
)
_BETWEEN_KNOTS = "in a straight line between knots, and level beyond the first and the last"
# What a column asks of the reader, in the order of the steps.
_STEPS = {
    "Subtract": 'Scale a measured value: (value - "Subtract") / "Divide by". Under per-scanner standardisation, '
    "these are the scanner's mean and SD.",
    "Add per": 'Add each "Add per" times its covariate: the number as filled in, or 1 for the level named or for '
    "a missing value.",
    "Measured knots": f'Go from "Measured knots" to "Harmonised scores", {_BETWEEN_KNOTS}.',
    "If missing": 'A missing number now takes "If missing". A missing level counts as unknown.',
    "1 if above": 'A number with "1 if above" becomes 1 above that value, and otherwise 0.',
    "Log shift": 'A number with a "Log shift" becomes ln(max(number, 0) + shift).',
    "Knots": f'For a normal score, go from "Knots" to "Scores", {_BETWEEN_KNOTS}.',
    "Add if missing": 'A number that was missing adds its "Add if missing" to the sum below.',
    "Coefficient": "Sum the intercept, each number times its coefficient, and the coefficients of the patient's "
    "levels. That is the log-odds, and risk = 1 / (1 + exp(-log-odds)).",
}


def equation_blocks(equation: Equation | None, scanner: str = "", prefix: str = "") -> list[Block]:
    """`prefix` tells apart the equations of one view. The example is on `scanner`, by default the first."""
    if equation is None:
        return []
    whole, left_out = whole_table(equation), _left_out(equation)
    steps = _instructions(whole)

    def titled(table: Table) -> Table:
        title = f"{prefix}: {mid_sentence(table.title)}" if prefix else table.title
        return replace(table, title=title, private=equation.is_private)

    short = [_coefficients(equation)]
    if not left_out:
        short = [*_rad_score_formula(equation), *short, *_scaling_and_knots(equation)]
    caption = "The CSV file and the report's workbook have every digit. " + " ".join(steps)
    # Notes, because the terminal prints no captions.
    notes = [*_remarks(equation, len(left_out)), *([] if left_out else steps)]
    warning: list[Block] = [Notes([_WITHHELD])] if equation.is_private else []
    return [
        *warning,
        *map(titled, short),
        Notes(notes, private=equation.is_private),
        titled(_example(equation, left_out, scanner or equation.first_scanner)),
        titled(Table("The whole equation", whole, caption, folded=True)),
    ]


def nomogram_blocks(equation: Equation | None, inputs: list[Input], scanner: str) -> list[Block]:
    scales = nomogram(equation, inputs, scanner) if equation else None
    if equation is None or scales is None:
        return []
    caption = "Read each variable's points off the top line, add them up, and read the risk under the total."
    if scales.has_rad_score:
        caption += " The Rad-score is the sum of the features' terms in the equation."
    elif equation.scanners:
        caption += f" Feature values are as measured on {scanner}."
    points: list[list[object]] = [
        [scale.name, label, round(own)]
        for scale in scales.scales
        for label, own in zip(*scale[1:], strict=True)
    ]
    return [
        Chart("Nomogram", partial(nomogram_chart, scales), caption, private=equation.is_private),
        Table(
            "The nomogram's points for every level",
            wording.frame(["Variable", "Value", "Points"], points),
            folded=True,
            private=equation.is_private,
        ),
    ]


def abridged(equation: Equation) -> list[Category | Number]:
    """The variables that a page lists: of a long Rad-score, only the largest terms."""
    left_out = _left_out(equation)
    largest = sorted(equation.rad_score if left_out else [], key=lambda one: -abs(one.coefficient))
    return [*(one for one in equation.variables if one.name not in left_out), *largest[:LARGEST_TERMS]]


def _left_out(equation: Equation) -> set[str]:
    """The features, if they are too many for a page."""
    if len(equation.rad_score) > _LONGEST_RAD_SCORE:
        return {one.name for one in equation.rad_score}
    harmonised = {one.name for one in equation.variables if isinstance(one, Number) and one.rules}
    return harmonised if len(harmonised) > _MOST_HARMONISED else set()


def _rad_score_formula(equation: Equation) -> list[Table]:
    if not equation.rad_score:
        return []
    terms = " + ".join(f"{_text(one.coefficient)} × z({one.name})" for one in equation.rad_score)
    formula = f"{RAD_SCORE} = {terms.replace(' + -', ' - ')}"
    caption = "z is the feature's normal score, from the tables below."
    return [Table("Rad-score formula", wording.frame(["Formula"], [[formula]]), caption)]


def _coefficients(equation: Equation) -> Table:
    shown = abridged(equation)
    names = {one.name for one in shown}
    shown += [one for one in equation.covariates if one.name not in names]
    rows: list[Row] = [{"Variable": "Intercept", "Coefficient": equation.intercept}]
    rows += [row for one in shown for row in variable_rows(one)]
    columns = ["Variable", "Level", "Coefficient", "If missing", "Add if missing", "1 if above", "Log shift"]
    return Table("Equation", _printed(rows, columns))


def _remarks(equation: Equation, left_out: int) -> list[str]:
    remarks = []
    if left_out:
        here = f"only the {LARGEST_TERMS} largest terms are" if equation.rad_score else "none is"
        remarks.append(
            f"Of {left_out:,} features, {here} listed. Every term, mean, SD and knot is in the whole equation: a "
            "download on the page, a sheet of the report's workbook, or the command equation MODEL --out FILE."
        )
    elif aliases := equation.scanner_aliases:
        remarks.append(f"The small scanners are {listed(aliases, len(aliases))}.")
    if equation.calibration != (0, 1):
        intercept, slope = map(_text, equation.calibration)
        remarks.append(f"The calibration (intercept {intercept}, slope {slope}) is already in these numbers.")
    return remarks


def _scaling_and_knots(equation: Equation) -> list[Table]:
    rules = [
        {"Variable": one.name, "Scanner": scanner or None} | cells
        for one in equation.variables
        for scanner, cells in rule_cells(equation, one).items()
    ]
    knots = [row for one in equation.variables for row in variable_rows(one) if row.get("Knots")]
    tables = [
        Table("Equation's first step: scaling", _printed(rules)),
        Table("Equation's normal scores", _printed(knots, ["Variable", "Knots", "Scores"])),
    ]
    return [table for table in tables if len(table.frame)]


def _example(equation: Equation, left_out: set[str], scanner: str) -> Table:
    patient = equation.example(scanner)
    workings = {one.name: equation.working(one, patient, scanner) for one in equation.variables}
    rows: list[list[Any]] = [["Scanner", scanner]] if equation.scanners else []
    rows.append(["Intercept", None, None, None, equation.intercept])
    rows += [[name, patient[name], *working] for name, working in workings.items() if name not in left_out]
    rows += [[one.name, patient[one.name]] for one in equation.covariates if one.name not in workings]
    if left_out:
        name = RAD_SCORE if equation.rad_score else "Features"
        together = sum(working.adds for own, working in workings.items() if own in left_out)
        rows.append([name, f"{len(left_out):,} values, in the whole equation", None, None, together])
    log_odds = equation.linear_predictor(patient, scanner)
    rows.append(["Log-odds", None, None, None, log_odds])
    rows.append(["Risk", None, None, None, f"{expit(log_odds):.1%}"])
    columns = ["Variable", "Value", "Scaled", "Enters as", "Adds"]
    frame = _printed([dict(zip(columns, row, strict=False)) for row in rows], columns)
    return Table("Worked example, on a made-up patient", frame)


def _instructions(whole: pd.DataFrame) -> list[str]:
    steps = [text for start, text in _STEPS.items() if whole.columns.str.startswith(start).any()]
    return [f"Step {number}: {text}" for number, text in enumerate(steps, 1)]


def _printed(rows: list[Row], columns: list[str] | None = None) -> pd.DataFrame:
    """As text, because a renderer would round numbers to three digits."""
    return pd.DataFrame(rows, columns=columns, dtype=object).dropna(axis=1, how="all").map(_text)


def _text(cell: Any) -> str:
    if isinstance(cell, tuple):
        return as_list(cell, _DIGITS)
    if pd.isna(cell):
        return ""
    return cell if isinstance(cell, str) else f"{cell + 0:.{_DIGITS}g}"
