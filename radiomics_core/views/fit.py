"""A frozen model: how well it did, and what is in it."""

import pandas as pd

from radiomics_core.analyses.fit import FitResult
from radiomics_core.base.phrases import counted
from radiomics_core.pipeline.frozen.equation import Equation
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Fact, Facts, Notes, Table, Verdict, View
from radiomics_core.views.equation import LARGEST_TERMS, abridged, equation_blocks, nomogram_blocks

PATIENT_VALUES = (
    "This model holds values of development patients (an SVM's support vectors), without their ids. "
    "Treat its file as patient data."
)


def view(result: FitResult) -> View:
    model, held_out, equation = result.model, result.held_out, result.equation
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
        _variables(result, equation),
        *nomogram_blocks(equation, model.inputs, next(iter(model.scanners), "")),
        *equation_blocks(equation),
    ]
    if model.holds_patient_values:
        blocks.append(Verdict(PATIENT_VALUES, "caution"))
    return View("Final model", [*blocks, wording.notes(result, wording.RESEARCH_ONLY)])


def _variables(result: FitResult, equation: Equation | None) -> Table:
    shares = {name: f"{result.selection_frequency.get(name, 0):.0%}" for name in result.selected}
    if not result.terms:
        return Table(
            "Variables", wording.frame(["Variable", "Chosen in folds"], [[*row] for row in shares.items()])
        )
    terms = result.terms
    caption = (
        "Intervals are given only for plain logistic regression on variables that were fixed in advance."
    )
    if equation and equation.rad_score and len(shown := abridged(equation)) < len(equation.variables):
        terms = [term for one in shown for term in terms if term.variable == one.name]
        caption += f" Of the Rad-score's {len(equation.rad_score):,} features, these are the {LARGEST_TERMS} largest."
    rows = [
        {
            "Variable": term.variable,
            "Unit or level": term.unit,
            result.kind.ratio_label: wording.odds_ratio(term.coefficient),
        }
        for term in terms
    ]
    if not result.intervals:
        rows = [
            row | {"Chosen in folds": shares[term.variable]} for row, term in zip(rows, terms, strict=True)
        ]
        return Table("Variables", pd.DataFrame(rows), caption)
    for row, (low, high, p_value) in zip(rows, result.intervals, strict=True):
        row |= {
            "95% interval": f"{wording.odds_ratio(low)} to {wording.odds_ratio(high)}",
            "p": wording.p_value(p_value),
        }
    return Table("Variables", pd.DataFrame(rows), "Wald intervals: these variables were fixed in advance.")
