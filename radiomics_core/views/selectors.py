"""Three models under CSA, and three selectors under one SVM."""

from functools import partial

from radiomics_core.analyses.selectors import ENTRANTS, Entrant, SelectorsResult
from radiomics_core.base.phrases import mid_sentence
from radiomics_core.figures.performance import model_colour, roc_curves
from radiomics_core.models import MODELS
from radiomics_core.selection import SELECTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Table, Verdict, View

_DASH_OF_SELECTOR = {"csa": "solid", "forward": "dash", "backward": "dashdot"}
_TABLES = {
    "models": ("Models under CSA", "Model", "The search also tunes the SVM."),
    "selectors": (
        "Selection methods under the RBF SVM",
        "Method",
        "All use the same, untuned SVM.",
    ),
}


def view(result: SelectorsResult) -> View:
    tables: list[Block] = []
    charts: list[Block] = []
    for key, (title, header, caption) in _TABLES.items():
        entrants = [entrant for entrant in result.entrants if entrant.table == key]
        if not entrants:
            continue
        columns = [
            header,
            f"Held-out {result.measure} (95% interval)",
            *wording.rates(result, entrants[0].performance),
            "Chosen on all patients",
        ]
        tables.append(
            Table(title, wording.frame(columns, [_row(result, entrant) for entrant in entrants]), caption)
        )
        curves = [
            (
                _name(entrant),
                entrant.performance.roc,
                model_colour(entrant.model),
                _DASH_OF_SELECTOR[entrant.selector],
            )
            for entrant in reversed(entrants)
        ]
        charts.append(
            Chart(f"ROC curves: {mid_sentence(title)}", partial(roc_curves, curves), half_width=True)
        )
    how = (
        f"Each selection is repeated without each of {result.settings.outer_folds} folds and scored on that fold."
        f"{wording.within_scanner(result)}"
    )
    return View(
        "Selection methods compared", [_verdict(result), *tables, *charts, wording.notes(result, how)]
    )


def _verdict(result: SelectorsResult) -> Verdict:
    if not result.finished:
        return Verdict(f"{len(result.entrants)} of {len(ENTRANTS)} combinations are done.")
    ranked = sorted(result.entrants, key=lambda entrant: entrant.performance.held_out().value)
    worst, best = ranked[0], ranked[-1]
    pairs = len(ranked) * (len(ranked) - 1) / 2
    clear = best.performance.gain_over(worst.performance).p_value * pairs < 0.05
    return Verdict(
        f"The highest held-out {result.measure} is {_described(best)}, and the lowest {_described(worst)}. "
        + (
            "The gap is larger than chance would give."
            if clear
            else "A gap this size may be chance, so no winner is shown."
        )
    )


def _described(entrant: Entrant) -> str:
    auc, selector = entrant.performance.held_out().value, SELECTORS.labels[entrant.selector]
    return f"{auc:.2f}, for {MODELS.labels[entrant.model]} after {mid_sentence(selector)}"


def _name(entrant: Entrant) -> str:
    return MODELS.labels[entrant.model] if entrant.table == "models" else SELECTORS.labels[entrant.selector]


def _row(result: SelectorsResult, entrant: Entrant) -> list[object]:
    held_out = entrant.performance.held_out
    rates = wording.rates(result, entrant.performance).values()
    return [_name(entrant), wording.with_range(held_out()), *rates, ", ".join(entrant.selected) or "none"]
