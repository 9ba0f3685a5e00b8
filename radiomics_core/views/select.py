"""Which variables?"""

from functools import partial

from radiomics_core.analyses.select import SelectResult
from radiomics_core.base.phrases import counted
from radiomics_core.evaluation.performance import OVERALL
from radiomics_core.figures import selection as figures
from radiomics_core.models import MODELS
from radiomics_core.selection import SELECTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Fact, Facts, Table, Verdict, View
from radiomics_core.views.equation import equation_blocks


def view(result: SelectResult) -> View:
    blocks: list[Block] = [_verdict(result), _facts(result)]
    if result.trace:
        caption = (
            f"The search keeps whatever scores best on these patients, so its {result.measure} climbs even "
            f"when there is nothing to find. Quote the held-out {result.measure}.{wording.within_scanner(result)}"
        )
        blocks.append(
            Chart(
                f"Best {result.measure} during the search",
                partial(figures.trace, result, result.trace),
                caption,
            )
        )
    if result.finished or result.held_out:
        blocks += [_selected_table(result), *_frequency_chart(result), *equation_blocks(result.equation)]
    settings = result.settings
    notes = [f"Method: {SELECTORS.labels[settings.selector]}. Model: {MODELS.labels[settings.model]}."]
    if result.trace and result.trace.tuning:
        tuned = ", ".join(f"{name} = {value:.2f}" for name, value in result.trace.tuning.items())
        notes.append(f"Tuned: {tuned}.")
    if result.band_skipped:
        notes.append("The chance band was left out, because it would take over two minutes.")
    return View("Feature selection", [*blocks, wording.notes(result, *notes)])


def _verdict(result: SelectResult) -> Verdict:
    chose = f"{counted(len(result.selected), 'variable')} of {result.candidates:,}"
    if result.held_out is None:
        if not result.finished:
            return Verdict(
                f"The best set so far has {chose}. The held-out {result.measure} follows when the search has ended."
            )
        return Verdict(
            f"Selected: {chose}. With no held-out folds, there is no honest {result.measure} to quote.",
            "caution",
        )
    estimate = result.held_out.held_out()
    figure = f"{result.measure} {wording.with_interval(estimate)}"
    text = f"Selected: {chose}. On held-out patients, selecting this way gives {figure}"
    rests_on = wording.rests_on(result.leading)
    if estimate.low > 0.5:
        return Verdict(f"{text}.{rests_on}", "good")
    return Verdict(f"{text}, which is not clearly better than guessing.{rests_on}", "caution")


def _facts(result: SelectResult) -> Facts:
    facts = []
    if result.held_out:
        facts.append(
            Fact(
                f"Held-out {result.measure}",
                wording.number(result.held_out.held_out().value),
                wording.held_out_help(result),
            )
        )
        if rates := wording.rates(result, result.held_out):
            label, values = ", ".join(rates).capitalize(), ", ".join(rates.values())
            facts.append(Fact(label, values, "Held out, at a cut-off set on training patients."))
        if len(result.population.scanners) > 1:
            overall = result.held_out.held_out(OVERALL).value
            facts.append(Fact(f"Overall {result.measure}", wording.number(overall), wording.OVERALL_HELP))
    facts.append(
        Fact(
            f"Search {result.measure} (optimistic)",
            wording.number(result.search_auc),
            "On the patients that chose the variables.",
        )
    )
    if result.chance_traces:
        ends = [trace[-1] for trace in result.chance_traces]
        beaten = sum(end < (result.search_auc or 0) for end in ends)
        reached = f"On shuffled outcomes the same search reached {min(ends):.2f} to {max(ends):.2f}."
        facts.append(Fact("Shuffles beaten", f"{beaten} of {len(ends)}", reached))
    if result.published_auc is not None:
        facts.append(
            Fact("As published (optimistic)", wording.number(result.published_auc), wording.PUBLISHED_HELP)
        )
    if result.trace and result.trace.evaluations:
        facts.append(Fact("Sets tried", f"{result.trace.evaluations:,}"))
    return Facts(facts)


def _selected_table(result: SelectResult) -> Table:
    table = wording.frame(["Variable"], [[name] for name in result.selected])
    if result.held_out:
        folds = result.held_out.splits
        table["Also chosen in"] = [
            f"{result.fold_share.get(n, 0) * folds:.0f} of {folds} folds" for n in result.selected
        ]
    if result.terms:
        table[result.kind.ratio_label] = [
            "; ".join(
                f"{wording.odds_ratio(t.coefficient)} {t.unit}" for t in result.terms if t.variable == name
            )
            for name in result.selected
        ]
    caption = f"{result.kind.ratio_label}s have no intervals here, because selection makes those too narrow."
    return Table("Selected variables", table, caption if result.terms else "")


def _frequency_chart(result: SelectResult) -> list[Block]:
    population = result.trace.population_share if result.trace else {}
    shares = {"Searches without one fold": result.fold_share, "Final population": population}
    shares = {title: own for title, own in shares.items() if own}
    draw = partial(figures.frequencies, shares, "Share in which the variable is selected")
    return [Chart("How often each variable is selected", draw)] if shares else []
