"""Does the model hold on other patients?"""

from functools import partial

import numpy as np
import pandas as pd

from radiomics_core.analyses.validate import ValidateResult
from radiomics_core.analyses.validated import Validated
from radiomics_core.base.phrases import listed
from radiomics_core.figures import validation as figures
from radiomics_core.figures.performance import roc_curves
from radiomics_core.figures.style import colour
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.views import holding, wording
from radiomics_core.views.baseline import characteristics_frame, tests_used
from radiomics_core.views.blocks import Block, Chart, Notes, Table, Verdict, View

MOST_SHIFT_BOXES = 10
_RATES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}


def view(result: ValidateResult) -> View:
    models = result.models
    curves = [(model.name, model.headline.roc, colour(index), "solid") for index, model in enumerate(models)]
    if len(models) == 1 and models[0].development:
        curves.append(("In development (held out)", np.array(models[0].development.roc), colour(0), "dash"))
    blocks: list[Block] = [
        *_overlap(result),
        *(verdict for model in models for verdict in holding.verdicts(result, model)),
        *([] if result.overlap_was_scored else [holding.tolerances_table(result)]),
        _figures_table(result),
        Chart("ROC curve", partial(roc_curves, curves), half_width=True),
        Chart(
            "Calibration",
            partial(figures.calibration_curves, models),
            "Dots are groups of patients with similar risks.",
            True,
        ),
        Chart(
            "Decision curve",
            partial(figures.decision_curves, models),
            "A model helps where its line is above both grey ones.",
            half_width=True,
        ),
        *(
            Chart(f"Predicted risks: {model.name}", partial(figures.risk_histogram, model), half_width=True)
            for model in models
        ),
        *_cross_tables(result),
        *(_formula_table(model, result.settings.column) for model in models if model.formula),
        *_differences(result),
        *_subgroups(result),
        *_shift(result),
    ]
    return View("Validation", [*blocks, wording.notes(result), Notes(result.unknown_levels, private=True)])


def recalibration_sentence(model: Validated) -> str:
    before, after = model.headline.calibration.brier, model.recalibrated_brier
    way = "stay registered" if model.is_registered else "keep the pooled statistics"
    scanners = f" The new scanners {way}." if model.new_scanners else ""
    advice = "" if after < before else " That is no gain, so keep the model as it is."
    return (
        f"Recalibrating shifts and stretches the risks to fit these patients. The AUC stays the same.{scanners} On "
        f"held-out folds the Brier score (lower is better) goes from {before:.3f} to {after:.3f}.{advice}"
    )


def _overlap(result: ValidateResult) -> list[Block]:
    count = len(result.overlapping_ids)
    if not count:
        return []
    fate = (
        "They were scored too, so these figures are optimistic."
        if result.overlap_was_scored
        else "They were left out."
    )
    return [
        Verdict(
            f"The model has already learned from {count} of these {result.population.unit}s. {fate}",
            "caution",
        ),
        Notes([f"Also in development: {listed(result.overlapping_ids, 30)}."], private=True),
    ]


def _column(appraisal: Appraisal, model: Validated, validates: bool) -> dict[str, str]:
    calibration = appraisal.calibration
    column = {"Answer": holding.ANSWERS[model.checks(appraisal).answer]} if validates else {}
    column["AUC"] = wording.with_range(appraisal.auc)
    if model.development:
        column["Held-out AUC in development"] = wording.number(model.development.auc)
    column |= {
        "Calibration-in-the-large (0 is ideal)": wording.with_range(calibration.in_the_large),
        "Calibration slope (1 is ideal)": wording.with_range(calibration.slope),
        "Brier score (lower is better)": wording.number(calibration.brier, 3),
        "Mean risk, and event rate": f"{calibration.mean_risk:.0%}, {appraisal.events / appraisal.rows:.0%}",
    }
    if appraisal.cross_table:
        column["Cut-off"] = f"{model.cutoff:.1%}"
        column |= {
            _RATES[name]: wording.with_range(rate, ".0%")
            for name, rate in appraisal.cross_table.rates.items()
        }
    return column


def _figures_table(result: ValidateResult) -> Table:
    columns = {}
    for model in result.models:
        ways = {model.name: model.frozen}
        if model.registered:
            ways = {
                f"{model.name}, pooled statistics": model.frozen,
                f"{model.name}, new scanners registered": model.registered,
            }
        for name, appraisal in ways.items():
            columns[name] = pd.Series(_column(appraisal, model, not result.overlap_was_scored))
    caption = (
        "In brackets, 95% intervals: DeLong's for the AUC, Wald's for calibration and Wilson's for rates."
    )
    if any(model.registered for model in result.models):
        caption += " Registering learns from these patients' features, never from their outcomes."
    order = max(columns.values(), key=len).index.union(pd.DataFrame(columns).index, sort=False)
    return Table(
        "Performance",
        pd.DataFrame(columns, index=order).rename_axis("Measure").reset_index().fillna(""),
        caption,
    )


def _cross_tables(result: ValidateResult) -> list[Block]:
    rows: list[list[object]] = []
    for model in result.models:
        if table := model.headline.cross_table:
            rows.append([model.name, "At or above the cut-off", table.true_positive, table.false_positive])
            rows.append([model.name, "Below the cut-off", table.false_negative, table.true_negative])
    return [Table("Cross-table", wording.frame(["Model", "Risk", "Event", "No event"], rows))] if rows else []


def _formula_table(model: Validated, columns: dict[str, str]) -> Table:
    assert model.formula is not None
    rows: list[list[object]] = [["Intercept", "", "", f"{model.formula.intercept:.10g}"]]
    for term in model.formula.terms:
        rescaled = "" if term.minimum is None else f"rescaled from {term.minimum:g} to {term.maximum:g}"
        column = columns.get(term.variable, term.variable)
        rows.append([term.variable, column, term.level or rescaled, f"{term.coefficient:.10g}"])
    shift, slope = model.calibration
    caption = (
        ""
        if (shift, slope) == (0, 1)
        else f"Recalibrated: log-odds = {shift:.4g} + {slope:.4g} x this formula."
    )
    table = wording.frame(["Variable", "Column", "Level or rescaling", "Coefficient"], rows)
    return Table(f"Formula: {model.name}", table, caption)


def _differences(result: ValidateResult) -> list[Block]:
    rows: list[list[object]] = [
        [
            result.models[one].name,
            result.models[other].name,
            wording.with_range(gain, "+z.3f"),
            wording.p_value(gain.p_value),
        ]
        for one, other, gain in result.differences
    ]
    table = wording.frame(["This", "Against", "Difference in AUC (95% interval)", "p"], rows)
    return (
        [Table("Tests of the differences", table, "DeLong's test, with Holm's adjustment.")] if rows else []
    )


def _subgroups(result: ValidateResult) -> list[Block]:
    blocks: list[Block] = []
    rows: list[list[object]] = []
    for model in filter(lambda model: model.subgroups, result.models):
        curves = [
            (group.name, group.roc, colour(index), "solid") for index, group in enumerate(model.subgroups)
        ]
        blocks.append(
            Chart(
                f"ROC by {result.subgroup_column}: {model.name}", partial(roc_curves, curves), half_width=True
            )
        )
        rows += [[model.name, g.name, g.rows, g.events, wording.with_range(g.auc)] for g in model.subgroups]
    table = wording.frame(
        ["Model", "Subgroup", f"{result.population.unit.capitalize()}s", "Events", "AUC (95% interval)"], rows
    )
    caption = "A subgroup needs two patients with the event and two without."
    return [*blocks, Table(f"AUC by {result.subgroup_column}", table, caption)] if rows else []


def _shift(result: ValidateResult) -> list[Block]:
    if not result.characteristics:
        return []
    numbers = [
        c
        for c in result.characteristics
        if c.name in result.model_inputs and c.boxes and np.isfinite(c.boxes).all()
    ]
    numbers = sorted(numbers, key=lambda variable: variable.p_value or 0)[:MOST_SHIFT_BOXES]
    caption = "0 and 1 are the development cohort's 5th and 95th percentiles, which the whiskers also show."
    charts: list[Block] = (
        [Chart("Shift between the cohorts", partial(figures.shift_boxes, numbers), caption)]
        if numbers
        else []
    )
    approximate = (
        " Development numbers come from the percentiles stored in the model, so their tests are approximate."
    )
    tests = tests_used(result.population)
    table = characteristics_frame(result.characteristics, "Development", "Validation")
    return [
        *charts,
        Table("The two cohorts", table, tests + approximate if result.shift_is_approximate else tests),
    ]
