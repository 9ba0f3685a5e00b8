"""A frozen model: how well it did, and what is in it."""

from functools import partial

import pandas as pd

from radiomics_core.analyses.fit import FitResult
from radiomics_core.base.phrases import counted
from radiomics_core.figures.explanation import nomogram_chart
from radiomics_core.pipeline.frozen.explaining import nomogram
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Fact, Facts, Notes, Table, Verdict, View

PATIENT_VALUES = (
    "This model holds values of development patients (an SVM's support vectors), without their ids. "
    "Treat its file as patient data."
)
MOST_NOMOGRAM_LINES = 20


def view(result: FitResult) -> View:
    model, held_out = result.model, result.held_out
    estimate = held_out.held_out()
    verdict = (
        f"{model.name} uses {counted(len(result.selected), 'variable')}. Built this way, it reaches a held-out "
        f"{result.measure} of {wording.with_interval(estimate)} over {result.settings.outer_folds} folds."
    )
    facts = [
        Fact(
            f"Held-out {result.measure}",
            wording.number(estimate.value),
            wording.held_out_help(result) + wording.within_scanner(result),
        ),
        Fact("Cut-off", f"{model.cutoff:.1%} risk", "At or above this risk, the model predicts the event."),
        *(
            Fact(f"Held-out {label.lower()}", value)
            for label, value in wording.rates(result, held_out).items()
        ),
    ]
    blocks: list[Block] = [
        Verdict(verdict + wording.rests_on(result.leading), "good" if estimate.low > 0.5 else "caution"),
        Facts(facts),
        Notes(
            [f"Model comparison averages over many more splits, so its {result.measure} is the steadier one."]
        ),
        _variables(result),
    ]
    blocks += nomogram_blocks(model, next(iter(model.scanners), ""))
    if model.holds_patient_values:
        blocks.append(Verdict(PATIENT_VALUES, "caution"))
    return View("Final model", [*blocks, wording.notes(result, wording.RESEARCH_ONLY)])


def nomogram_blocks(model: RiskModel, scanner: str) -> list[Block]:
    scales = nomogram(model, scanner) if len(model.inputs) <= MOST_NOMOGRAM_LINES else None
    caption = "Read each variable's points off the top line, add them up, and read the risk under the total."
    caption += f" Feature values are as measured on {scanner}." if model.scanner_column else ""
    if scales is None:
        return []
    points: list[list[object]] = [
        [scale.name, label, round(own)]
        for scale in scales.scales
        for label, own in zip(*scale[1:], strict=True)
    ]
    return [
        Chart("Nomogram", partial(nomogram_chart, scales), caption),
        Table(
            "The nomogram's points for every level",
            wording.frame(["Variable", "Value", "Points"], points),
            folded=True,
        ),
    ]


def _variables(result: FitResult) -> Table:
    shares = {name: f"{result.selection_frequency.get(name, 0):.0%}" for name in result.selected}
    if not result.terms:
        return Table(
            "Variables", wording.frame(["Variable", "Chosen in folds"], [[*row] for row in shares.items()])
        )
    rows = [
        {
            "Variable": term.variable,
            "Unit or level": term.unit,
            result.kind.ratio_label: wording.odds_ratio(term.coefficient),
        }
        for term in result.terms
    ]
    if not result.intervals:
        rows = [
            row | {"Chosen in folds": shares[term.variable]}
            for row, term in zip(rows, result.terms, strict=True)
        ]
        caption = (
            "Intervals are given only for plain logistic regression on variables that were fixed in advance."
        )
        return Table("Variables", pd.DataFrame(rows), caption)
    for row, (low, high, p_value) in zip(rows, result.intervals, strict=True):
        row |= {
            "95% interval": f"{wording.odds_ratio(low)} to {wording.odds_ratio(high)}",
            "p": wording.p_value(p_value),
        }
    return Table("Variables", pd.DataFrame(rows), "Wald intervals: these variables were fixed in advance.")
