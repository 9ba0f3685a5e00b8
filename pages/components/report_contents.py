"""Which results a report holds."""

import json
from typing import Any

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm
from pages.components.runs import background_result
from radiomics_core.analyses import ANALYSES
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.selection.settings import Screening
from radiomics_core.workspace.describe import when
from radiomics_core.workspace.entries import RunEntry

_EXPECTED = {"compare": "Add the model comparison", "lasso": "Add the LASSO"}


def choose_results(cohort: Cohort) -> tuple[list[Any], list[Any]]:
    """All that were chosen, in the order of the pages, and those of them that used other files."""
    space = session.workspace()
    runs = [
        run
        for run in reversed(space.entries(RunEntry))
        if run.cohort_id == session.current_cohort_id() and run.status == "finished"
        if run.analysis and (run.digest == cohort.digest or run.kind == "validate")
    ]
    preparation = (
        AnalysisForm("lasso", cohort).settings.part(PreparationSettings).model_dump(mode="json").items()
    )
    current = [
        run for run in runs if run.kind == "validate" or preparation <= json.loads(run.settings).items()
    ]
    # The newest run of each analysis, and every validation.
    usual = {run.id if run.kind == "validate" else run.kind: run.id for run in current}
    labels = {
        run.id: f"{number}. {run.name}, {when(run)}"
        + " (other harmonisation or filter)" * (run not in current)
        for number, run in enumerate(runs, 1)
    }
    chosen = st.multiselect(
        "Runs in the report",
        labels,
        list(usual.values()),
        labels.__getitem__,
        f"report.runs.{hash(tuple(labels.items()))}",
        help="The patients, harmonisation and clearance are always there, as their pages now show them.",
        placeholder="Choose runs" if runs else "None yet",
    )
    for name in [name for name in _EXPECTED if name not in usual]:
        form = AnalysisForm(name, cohort, [Screening])
        background_result(form.analysis, cohort, form.settings, _EXPECTED[name], draw=lambda result: None)

    quick = ["baseline", *["harmonise", "clearance", "screen"] * bool(cohort.roles.radiomic)]
    results, elsewhere = [AnalysisForm(name, cohort, [Screening]).run_now() for name in quick], []
    for run in sorted(
        (run for run in runs if run.id in chosen), key=lambda run: list(ANALYSES).index(run.kind)
    ):
        results.append(space.result(run, ANALYSES[run.kind].load))
        elsewhere += results[-1:] * (run.digest != cohort.digest)
    return results, elsewhere


def extraction_settings() -> ExtractionSettings | None:
    """Those that the Scans page left with this cohort, if it came from there."""
    nothing, space = ExtractionSettings(), session.workspace()
    # Adding a clinical sheet makes a new cohort, so the one made from the features alone is asked too.
    files, _ = session.current_sources() or ([], None)
    cohort_ids = [session.current_cohort_id(), *(space.cohort_from([file]) for file in files)]
    found = (space.remembered(cohort_id, "extraction", nothing) for cohort_id in cohort_ids)
    return next((settings for settings in found if settings is not nothing), None)
