"""Two definitions of the outcome, side by side."""

from collections.abc import Callable

import pandas as pd

from radiomics_core.analyses.outcomes import Definition, OutcomesResult
from radiomics_core.models import MODELS
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Table, Verdict, View
from radiomics_core.views.verdict import verdict


def view(result: OutcomesResult) -> View:
    def side_by_side(title: str, header: str, column: Callable[[Definition], dict[str, object]]) -> Table:
        columns = {
            f"Event: {own.compare.population.outcome}": pd.Series(column(own), dtype=object)
            for own in result.definitions
        }
        return Table(title, pd.DataFrame(columns).rename_axis(header).reset_index())

    blocks: list[Block] = []
    for definition in result.definitions:
        answer = verdict(definition.compare)
        blocks.append(
            Verdict(
                f"When the event is that {definition.compare.population.outcome}: {answer.text}",
                answer.tone,
            )
        )
    blocks += [
        side_by_side("Overview", "Figure", _overview),
        side_by_side("Held-out AUC (95% interval)", "Model", _aucs),
        side_by_side("LASSO coefficients", "Term", _coefficients),
        side_by_side("Median AUC of the features that pass the screen", "Feature", _screened),
    ]
    return View("Two outcome definitions", [*blocks, wording.notes(result)])


def _overview(definition: Definition) -> dict[str, object]:
    population, clearance = definition.compare.population, definition.clearance
    rows: dict[str, object] = {"Events": f"{population.events} of {population.rows}"}
    if clearance:
        rows["Clearance"] = "Cleared" if clearance.cleared else "Not cleared"
        rows["Mean Rp"] = wording.number(clearance.mean_rp)
        rows["Relative uncertainty"] = wording.number(clearance.relative_uncertainty)
        rows["p against chance"] = wording.p_value(clearance.p_value)
    for model in definition.lasso.models:
        rows[f"LASSO held-out AUC: {PREDICTORS[model.predictors]}"] = wording.number(model.out_of_bag().mean)
    return rows


def _aucs(definition: Definition) -> dict[str, object]:
    return {
        f"{MODELS.labels[row.model]}: {PREDICTORS[row.predictors]}": wording.with_range(
            row.performance.held_out()
        )
        for row in definition.compare.contenders
        if row.predictors != "scanner"
    }


def _coefficients(definition: Definition) -> dict[str, object]:
    rows: dict[str, object] = {}
    for model in definition.lasso.models:
        name = PREDICTORS[model.predictors]
        rows[f"{name}: intercept"] = model.intercept
        rows |= {f"{name}: {term.variable}, {term.unit}": term.coefficient for term in model.terms}
    return rows


def _screened(definition: Definition) -> dict[str, object]:
    return (
        {row.feature: row.median_auc for row in definition.screen.features if row.kept}
        if definition.screen
        else {}
    )
