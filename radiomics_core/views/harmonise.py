"""Do the scanners differ, and did the correction work?"""

from functools import partial

import pandas as pd

from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.base.phrases import counted
from radiomics_core.evaluation.boxes import FEWEST_FOR_A_BOX
from radiomics_core.figures import harmonisation as figures
from radiomics_core.harmonise import HARMONISERS
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Chart, Table, Verdict, View


def most_affected(result: HarmoniseResult) -> str:
    return result.features[result.evidence["none"].q_values.argmin()]


def view(result: HarmoniseResult, feature: str | None = None) -> View:
    feature, method = feature or most_affected(result), result.settings.harmonisation
    blocks: list[Block] = [
        _verdict(result),
        *_case_mix_warning(result),
        *_boxplots(result, feature),
        _methods_table(result),
    ]
    if len(result.population.scanners) > 1:
        blocks += [
            Chart(
                f"Patients by scanner: {'as measured' if shown == 'none' else 'harmonised'}",
                partial(figures.components, result, shown),
                half_width=True,
                private=True,
            )
            for shown in dict.fromkeys(["none", method])
        ]
    tests = [_feature_table(result)] if len(result.population.scanners) > 1 else []
    return View("Harmonisation", [*blocks, *_scanner_table(result), *tests, wording.notes(result)])


def _boxplots(result: HarmoniseResult, feature: str) -> list[Block]:
    """Methods share an axis where they share units."""
    in_units = [method for method, evidence in result.evidence.items() if evidence.keeps_units]
    unitless = [method for method in result.evidence if method not in in_units]
    charts = [
        (
            f"{feature}, by scanner",
            in_units,
            "Boxes show the median and quartiles, and whiskers the 5th and 95th percentiles.",
        ),
        (
            "The same feature on a standard scale",
            unitless,
            f"A scanner with under {FEWEST_FOR_A_BOX} patients has no box.",
        ),
    ]
    return [
        Chart(title, partial(figures.boxplots, result, feature, methods), caption, half_width=True)
        for title, methods, caption in charts
        if methods
    ]


def _verdict(result: HarmoniseResult) -> Verdict:
    method, total = result.settings.harmonisation, len(result.features)
    before, after = result.differing("none"), result.differing(method)
    if len(result.population.scanners) < 2:
        why = (
            "All these patients share one scanner"
            if result.population.scanners
            else "No scanner column is set"
        )
        return Verdict(f"{why}, so there are no scanner differences to remove.")
    advice = _advice(result)
    if method == "none":
        return Verdict(
            f"{before} of {total} features differ by scanner, and no correction is applied.{advice}",
            "caution" if before else "neutral",
        )
    text = f"{before} of {total} features differ by scanner as measured, and {after} after harmonisation."
    if after <= result.settings.false_discovery_rate * total:
        return Verdict(text + advice, "good")
    if after > before:
        return Verdict(
            f"{text} Harmonising made them more different in rank, as extreme or tied values can.{advice}",
            "caution",
        )
    return Verdict(f"{text} Some scanner differences remain.{advice}", "caution")


def _advice(result: HarmoniseResult) -> str:
    better = result.better_method()
    if better is None:
        return ""
    lost = result.evidence[result.settings.harmonisation].patients - result.evidence[better].patients
    cost = f", but leaves out {counted(lost, 'more patient')}" if lost > 0 else ""
    label = HARMONISERS.labels[better]
    return f' The method "{label}" does better here: it leaves {result.differing(better)} different{cost}.'


def _case_mix_warning(result: HarmoniseResult) -> list[Block]:
    p_value = result.event_rate_p_value
    if p_value is None or p_value >= 0.05:
        return []
    text = (
        f"The event rate differs by scanner ({wording.p_phrase(p_value)}), so harmonising may remove real signal too. "
        "Consider leaving shape and size as measured, or ComBat with clinical effects kept."
    )
    return [Verdict(text, "caution")]


def _methods_table(result: HarmoniseResult) -> Table:
    everyone = result.development_patients
    rows: list[list[object]] = [
        [
            evidence.label,
            f"{result.differing(method)} of {len(result.features)}"
            if len(evidence.scanners) > 1
            else "Only one scanner",
            evidence.patients,
            0 if method == "none" else everyone - evidence.patients,
        ]
        for method, evidence in result.evidence.items()
        if method in result.methods
    ]
    return Table(
        "What each method does, and costs",
        wording.frame(
            ["Method", "Features that differ by scanner", "Patients tested", "Patients it costs"], rows
        ),
        f"Kruskal-Wallis tests at a false discovery rate of {result.settings.false_discovery_rate:.0%} "
        "(Benjamini-Hochberg). Patients are lost when their scanner is too small for the method. "
        "The test reads ranks, which normal scores match by design: a low count shows that the scanners "
        "look alike, not that a model will predict better.",
    )


def _scanner_table(result: HarmoniseResult) -> list[Block]:
    if result.event_rate_p_value is None or len(result.event_rates) < 2:
        return []
    rows: list[list[object]] = [
        [scanner, patients, events, f"{events / patients:.0%}"]
        for scanner, (events, patients) in result.event_rates.items()
    ]
    caption = f"Chi-square test that the rates are equal: {wording.p_phrase(result.event_rate_p_value)}."
    return [
        Table(
            "Event rate per scanner",
            wording.frame(
                [
                    "Scanner",
                    f"{result.population.unit.capitalize()}s with an outcome",
                    "Events",
                    "Event rate",
                ],
                rows,
            ),
            caption,
        )
    ]


def _feature_table(result: HarmoniseResult) -> Table:
    columns = {f"Adjusted p: {evidence.label}": evidence.q_values for evidence in result.evidence.values()}
    order = result.evidence["none"].q_values.argsort(kind="stable")
    return Table(
        "Scanner differences per feature",
        pd.DataFrame({"Feature": result.features} | columns).iloc[order],
        folded=True,
    )
