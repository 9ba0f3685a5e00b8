"""Which model, and does radiomics add anything?"""

from functools import partial

import pandas as pd

from radiomics_core.analyses.compare_result import CompareResult, Contender
from radiomics_core.evaluation.performance import OVERALL, WITHIN, Spread
from radiomics_core.figures.performance import auc_distributions, model_colour, roc_curves
from radiomics_core.figures.style import GREY
from radiomics_core.models import MODELS
from radiomics_core.pipeline.recipe import MODEL_PREDICTORS, PREDICTORS
from radiomics_core.selection import SELECTORS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Fact, Facts, Paragraph, Table, Verdict, View
from radiomics_core.views.verdict import BASELINES, verdict

_DASH_OF_SET = {
    "combined": "solid",
    "radiomic": "dash",
    "clinical+volume": "solid",
    "clinical": "dash",
    "volume": "dashdot",
}


def view(result: CompareResult) -> View:
    spread = Chart(
        f"Held-out {result.measure} over {result.splits_done} {_unit(result)}",
        partial(auc_distributions, result),
    )
    if not result.rows:
        return View(
            "Model comparison",
            [Verdict(f"{result.splits_done} of {result.planned_splits} {_unit(result)} are done."), spread],
        )
    blocks: list[Block] = [
        verdict(result),
        _what_was_compared(result),
        _facts(result),
        spread,
        _held_out_table(result),
        *_roc_charts(result),
    ]
    blocks += _scanner_table(result)
    blocks.append(_spread_table(result))
    if result.settings.as_published:
        blocks.append(_spread_table(result, published=True))
    blocks += [
        *_differences_table(result),
        _frequency_table(result),
        *_warnings_table(result),
        _scores_table(result),
    ]
    return View("Model comparison", [*blocks, wording.notes(result, *_method_notes(result))])


def _spread_table(result: CompareResult, published: bool = False) -> Table:
    """The study's own table: training and validation, as mean and spread."""
    rows = []
    for contender in result.contenders:
        performance = (
            contender.as_published if published and contender.as_published else contender.performance
        )
        for part, values in ("Training", performance.training), ("Validation", performance.validation):
            row = _labels(contender) | {
                "Patients": part,
                result.measure: wording.with_range(Spread.of(values[contender.headline_metric])),
            }
            rows.append(
                row
                | {
                    name: wording.with_range(Spread.of(100 * values[metric]), ".0f")
                    for metric, name in result.kind.rates.items()
                }
            )
    caption = (
        f"Mean, with the 2.5th to 97.5th percentile over {_unit(result)}: a spread, not a confidence interval. "
        "Sensitivity, specificity and accuracy are percentages."
    )
    if published:
        return Table(
            "Training and validation, as published (optimistic)",
            pd.DataFrame(rows),
            f"{wording.PUBLISHED_HELP} {caption}",
            True,
        )
    return Table("Training and validation", pd.DataFrame(rows), caption, folded=True)


def _what_was_compared(result: CompareResult) -> Paragraph:
    population = result.population
    text = f"The event ({population.outcome}) occurred in {population.events} of {population}."
    for difference in result.differences:
        pair = (result.contenders[index].predictors for index in (difference.first, difference.second))
        if tuple(pair) == ("radiomic", "clinical"):
            gap = wording.with_interval(difference.gain, "+z.3f")
            model = MODELS.labels[result.contenders[difference.first].model]
            text += f" Radiomic features alone against the clinical variables alone ({model}): a difference of {gap}."
    return Paragraph(text)


def _unit(result: CompareResult) -> str:
    return "scanners" if result.settings.by_scanner else "folds" if result.settings.folds else "splits"


def _first_listed(result: CompareResult) -> Contender:
    """The first model that was asked for, on the fullest set."""
    return next(row for row in result.contenders if row.predictors == result.contenders[-1].predictors)


def _name(contender: Contender) -> str:
    return f"{MODELS.labels[contender.model]} ({PREDICTORS[contender.predictors].lower()})"


def _labels(contender: Contender) -> dict[str, object]:
    return {"Model": MODELS.labels[contender.model], "Predictors": PREDICTORS[contender.predictors]}


def _facts(result: CompareResult) -> Facts:
    model, population = result.lead.model, result.population
    rows = {row.predictors: row for row in [*result.contenders, *result.deciding] if row.model == model}
    facts = [
        Fact(
            f"{label} {result.measure}",
            wording.number(rows[name].performance.held_out().value),
            f"{MODELS.labels[model]}. {wording.held_out_help(result)}",
        )
        for name, label in MODEL_PREDICTORS.items()
        if name in rows
    ]
    rarer = population.information
    per_variable = f"{rarer / max(1, result.candidate_variables):.1f}"
    why = f"{rarer} in the smaller group, {result.candidate_variables} candidates. Under 10, expect unstable models."
    return Facts([*facts, Fact("Events per variable", per_variable, why)])


def _held_out_table(result: CompareResult) -> Table:
    rows = []
    for contender in result.contenders:
        performance, within = contender.performance, contender.headline_metric == WITHIN
        row = _labels(contender) | {
            f"Held-out {result.measure} (95% interval)": wording.with_range(performance.held_out())
            if within
            else ""
        }
        if len(result.population.scanners) > 1 and not result.settings.by_scanner:
            row[f"Overall {result.measure}"] = wording.number(performance.held_out(OVERALL).value)
        row[f"Training {result.measure}"] = (
            wording.number(Spread.of(performance.training[WITHIN]).mean) if within else ""
        )
        row |= {
            name: f"{performance.held_out(metric).value:.0%}" for metric, name in result.kind.rates.items()
        }
        if contender.as_published:
            row["As published (optimistic)"] = wording.number(contender.as_published.held_out().value)
        rows.append(row)
    caption = f"All but the training {result.measure} are means on held-out patients.{wording.within_scanner(result)}"
    return Table("Every model and set of predictors", pd.DataFrame(rows), caption)


def _roc_charts(result: CompareResult) -> list[Block]:
    lead = _first_listed(result)
    rows = [row for row in result.contenders if row.predictors != "scanner"]
    by_model = [
        (MODELS.labels[row.model], row.performance.roc, model_colour(row.model), "solid")
        for row in rows
        if row.predictors == lead.predictors
    ]
    by_set = []
    for row in (row for row in reversed(rows) if row.model == lead.model):
        hue = GREY if row.predictors in BASELINES else model_colour(row.model)
        by_set.append((PREDICTORS[row.predictors], row.performance.roc, hue, _DASH_OF_SET[row.predictors]))
    return [
        Chart(
            f"Held-out ROC curves: {PREDICTORS[lead.predictors]}",
            partial(roc_curves, by_model),
            half_width=True,
        ),
        Chart(
            f"Held-out ROC curves: {MODELS.labels[lead.model]}", partial(roc_curves, by_set), half_width=True
        ),
    ]


def _scanner_table(result: CompareResult) -> list[Block]:
    if not result.left_out_scanners:
        return []
    rows = [
        _labels(row)
        | {
            f"On {name}": wording.number(auc)
            for name, auc in zip(result.left_out_scanners, row.performance.validation[WITHIN], strict=True)
        }
        for row in result.contenders
    ]
    caption = "Each scanner was left out in turn, and harmonised on its own features, without its outcomes."
    return [Table(f"{result.measure} on each scanner left out", pd.DataFrame(rows), caption)]


def _differences_table(result: CompareResult) -> list[Block]:
    rows: list[list[object]] = [
        [
            _name(result.contenders[difference.first]),
            _name(result.contenders[difference.second]),
            wording.with_range(difference.gain, "+z.3f"),
            wording.p_value(difference.adjusted_p_value),
        ]
        for difference in result.differences
    ]
    caption = "Corrected resampled t-tests, with Holm's adjustment. They have less power than the verdict's own test."
    table = wording.frame(["This", "Against", f"Difference in {result.measure} (95% interval)", "p"], rows)
    return [Table("Tests of the differences", table, caption, folded=True)] if rows else []


def _frequency_table(result: CompareResult) -> Table:
    fullest = [row for row in result.contenders if row.predictors == _first_listed(result).predictors]
    shares = pd.DataFrame(
        {MODELS.labels[row.model]: row.selection_frequency for row in fullest}, dtype=float
    ).fillna(0)
    table = shares.iloc[(-shares.sum(axis=1)).argsort(kind="stable")].rename_axis("Variable").reset_index()
    return Table(
        "How often each variable was used", table, f"As a share of the {_unit(result)}.", folded=True
    )


def _scores_table(result: CompareResult) -> Table:
    caption = "The mean over the splits that held the patient out. A higher score means the event."
    return Table(
        f"Each {result.population.unit}'s held-out score", result.table(), caption, folded=True, private=True
    )


def _warnings_table(result: CompareResult) -> list[Block]:
    rows = [_labels(row) | {"Remark": text} for row in result.contenders for text in row.warnings]
    return [Table("Remarks on the fits", pd.DataFrame(rows), folded=True)] if rows else []


def _method_notes(result: CompareResult) -> list[str]:
    selectors = dict.fromkeys(SELECTORS.labels[name] for name in result.selectors.values())
    lead = result.lead
    return [
        f"Selection: {', '.join(selectors)}. Every step was refitted on each training set.",
        *(f"{_name(lead)}. {warning}" for warning in lead.warnings),
    ]
