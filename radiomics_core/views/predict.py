"""Risks for new patients."""

import numpy as np

from radiomics_core.analyses.predict import PredictResult
from radiomics_core.views import wording
from radiomics_core.views.blocks import Notes, Table, Verdict, View


def view(result: PredictResult) -> View:
    table, known = (
        result.table().set_axis([result.population.unit.capitalize(), "Risk"], axis=1),
        ~np.isnan(result.risks),
    )
    if result.cutoff is not None:
        above = np.where(result.risks >= result.cutoff, "yes", "no")
        table[f"At or above the cut-off ({result.cutoff:.1%})"] = np.where(known, above, "")
    if any(result.remarks):
        table["Remarks"] = result.remarks
    verdict = f"{result.model_name} gives a risk for {known.sum()} of {result.population}."
    return View(
        "Predicted risks",
        [
            Verdict(f"{verdict} {wording.RESEARCH_ONLY}", "neutral" if known.all() else "caution"),
            Notes(result.notes, private=True),
            Table("Risks", table, private=True),
        ],
    )
