"""Who was analysed."""

from collections.abc import Sequence

import pandas as pd

from radiomics_core.analyses.baseline import BaselineResult
from radiomics_core.analyses.result import Population
from radiomics_core.evaluation.baseline import Characteristic
from radiomics_core.views import wording
from radiomics_core.views.blocks import Block, Table, Verdict, View


def view(result: BaselineResult) -> View:
    population = result.population
    events = population.events or 0
    remaining = population.rows + sum(count for _, count in population.exclusions)
    flow: list[list[object]] = [["In the files", "", remaining]]
    for reason, count in population.exclusions:
        remaining -= count
        flow.append([reason, count, remaining])
    verdict = f"{population} analysed, {events} with the event ({population.outcome})."
    blocks: list[Block] = [Verdict(wording.SYNTHETIC, "caution")] if population.synthetic else []
    blocks += [
        Verdict(verdict),
        Table(
            "Patient flow",
            wording.frame(["Step", "Left out", "Remaining"], flow),
            "Counts are of lesions." if population.has_lesions else "",
        ),
    ]
    if result.characteristics:
        groups = f"Event (n = {events})", f"No event (n = {population.rows - events})"
        blocks.append(
            Table(
                "Baseline characteristics",
                characteristics_frame(result.characteristics, *groups),
                tests_used(population),
            )
        )
    return View("Patients", blocks)


def tests_used(population: Population) -> str:
    tests = "p-values: Mann-Whitney for numbers; chi-square for categories, or Fisher's test for a small 2 x 2 table."
    return (
        f"{tests} Counts are of lesions; tests take one lesion of each patient."
        if population.has_lesions
        else tests
    )


def characteristics_frame(characteristics: Sequence[Characteristic], first: str, second: str) -> pd.DataFrame:
    rows: list[list[object]] = []
    for variable in characteristics:
        p_value = "" if variable.p_value is None else wording.p_value(variable.p_value)
        top, *others = variable.rows
        rows.append([variable.name, *top, p_value])
        rows += [["", *row, ""] for row in others]
    return wording.frame(["Variable", "Level or summary", first, second, "p"], rows)
