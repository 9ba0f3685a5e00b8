"""Risks for patients whose outcome is not known."""

from typing import Any

import numpy as np
import pandas as pd

from radiomics_core.analyses.result import Population, Result
from radiomics_core.analyses.settings import ApplySettings
from radiomics_core.base.records import Array
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.pipeline.frozen.matching import match
from radiomics_core.pipeline.frozen.updating import FEWEST_TO_REGISTER
from radiomics_core.running.progress import Progress


class PredictResult(Result):
    settings: ApplySettings
    model_name: str
    cutoff: float | None
    id_column: str
    ids: list[str]
    risks: Array  # NaN where a patient gets none
    remarks: list[str]  # per patient
    new_scanners: dict[str, int]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({self.id_column: self.ids, "risk": self.risks})

    def summary(self) -> dict[str, Any]:
        scored = int((~np.isnan(self.risks)).sum())
        risks = dict(zip(self.ids, self.risks.tolist(), strict=True))
        return {
            **self.population.counts,
            "scored": scored,
            "cutoff": self.cutoff,
            "risks": risks,
            "notes": self.notes,
        }


def run(cohort: Cohort, settings: ApplySettings, progress: Progress) -> PredictResult:
    model = from_text(settings.frozen_models[0])
    matched = match(model, cohort, settings)
    new_scanners = matched.scanners[matched.new_scanner].value_counts().to_dict()
    for name in new_scanners:
        message = (
            f"The model does not know the scanner {name}. Keep the way that you validated: give it the pooled "
            f"statistics (--pooled-statistics), or register it from at least {FEWEST_TO_REGISTER} typical patients"
        )
        matched.blocks[message] = (matched.scanners == name).to_numpy()
    risks, usable = np.full(len(cohort), np.nan), matched.usable
    risks[usable] = model.risks(matched.values[usable], matched.scanners[usable])
    messages = {f"No risk: {matched.in_full(text)}.": rows for text, rows in matched.blocks.items()}
    messages |= {
        f"{matched.in_full(text)}.": rows & usable
        for text, rows in matched.remarks.items()
        if (rows & usable).any()
    }
    remarks: list[list[str]] = [[] for _ in risks]
    for text, rows in messages.items():
        for row in np.flatnonzero(rows):
            remarks[row].append(text)
    population = Population.of(cohort)
    notes = [f"For {rows.sum()} of {len(rows)} {population.unit}s. {text}" for text, rows in messages.items()]
    if pooled := sorted({*model.unregistered_scanners} & {*matched.scanners}):
        notes.append(f"Harmonised with the pooled development statistics: {', '.join(pooled)}.")
    return PredictResult(
        population=population.model_copy(update={"outcome": None, "events": None}),
        notes=notes,
        settings=settings,
        model_name=model.name,
        cutoff=model.cutoff,
        id_column=cohort.roles.id,
        ids=cohort.ids.tolist(),
        risks=risks,
        remarks=[" ".join(own) for own in remarks],
        new_scanners=new_scanners,
    )
