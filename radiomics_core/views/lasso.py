"""The sparse model, its coefficients and its optimism."""

import math
from functools import partial

import pandas as pd

from radiomics_core.analyses.lasso import LassoResult, SparseModel
from radiomics_core.base.phrases import counted
from radiomics_core.evaluation.performance import OVERALL, WITHIN
from radiomics_core.figures import lasso as figures
from radiomics_core.figures.selection import frequencies
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Heading, Table, Verdict, View
from radiomics_core.views.equation import equation_blocks


def view(result: LassoResult) -> View:
    blocks: list[Block] = [_verdict(result), _auc_table(result)]
    for model in result.models:
        name = PREDICTORS[model.predictors]
        blocks += [
            Heading(f"{name} model"),
            Chart(
                f"{name}: cross-validated deviance", partial(figures.deviance_curve, model), half_width=True
            ),
            Chart(f"{name}: coefficient path", partial(figures.coefficient_path, model), half_width=True),
            _ratio_table(name, model, result.kind.ratio_label),
            *equation_blocks(model.equation, prefix=name),
        ]
        if model.selection_frequency:
            draw = partial(frequencies, {name: model.selection_frequency}, "Share of bootstrap samples")
            blocks.append(Chart(f"{name}: how often each variable is kept", draw))
    warnings = [
        f"{PREDICTORS[model.predictors]} model. {text}" for model in result.models for text in model.warnings
    ]
    return View("LASSO", [*blocks, wording.notes(result, *warnings)])


def _verdict(result: LassoResult) -> Verdict:
    model, planned = result.models[0], result.settings.bootstraps
    kept = f"The LASSO keeps {counted(len({term.variable for term in model.terms}), 'variable')}."
    if len(model.bootstraps) < planned:
        return Verdict(f"{kept} {len(model.bootstraps)} of {planned} bootstrap samples are done.")
    held_out = model.out_of_bag()
    if math.isnan(held_out.mean):
        return Verdict(
            f"{kept} With no patients out of bag, there is no honest {result.measure} to quote.", "caution"
        )
    clinical = [
        f", against {other.out_of_bag().mean:.2f} for the clinical variables alone"
        for other in result.models[1:]
    ]
    return Verdict(
        f"{kept} On held-out patients its {result.measure} is {held_out.mean:.2f}{''.join(clinical)}."
        + wording.rests_on(model.leading)
    )


def _auc_table(result: LassoResult) -> Table:
    rows = []
    for model in result.models:
        row = {
            "Model": PREDICTORS[model.predictors],
            f"Held-out {result.measure} (spread)": wording.with_range(model.out_of_bag()),
        }
        if len(result.population.scanners) > 1:
            row[f"Overall held-out {result.measure}"] = wording.number(model.out_of_bag(OVERALL).mean)
        row["Corrected (optimistic)"] = wording.number(model.corrected())
        row["Apparent (optimistic)"] = wording.number(model.apparent[WITHIN])
        if model.as_published is not None:
            row["As published (optimistic)"] = wording.number(model.as_published)
        rows.append(row)
    return Table(
        "How well it separates",
        pd.DataFrame(rows),
        "Held-out patients are those left out of each bootstrap sample (out of bag), and the spread is the 2.5th to "
        "97.5th percentile over samples. Apparent is on the model's own patients; corrected subtracts the bootstrap's "
        f"estimate of that optimism.{wording.within_scanner(result)}",
    )


def _ratio_table(name: str, model: SparseModel, ratio: str) -> Table:
    rows: list[list[object]] = []
    for term in model.terms:
        share = f"{model.selection_frequency.get(term.variable, 0):.0%}" if len(model.bootstraps) else None
        rows.append([term.variable, term.unit, wording.odds_ratio(term.coefficient), share])
    columns = ["Variable", "Unit, or level against reference", ratio, "Kept in samples"]
    return Table(
        f"{name}: {ratio.lower()}s", wording.frame(columns, rows), "For a patient's risk, use the equation."
    )
