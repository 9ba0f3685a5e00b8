"""Which results a report holds."""

from typing import Any

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm
from pages.components.runs import background_result
from radiomics_core.analyses import ANALYSES
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.selection.settings import Screening
from radiomics_core.workspace.describe import when
from radiomics_core.workspace.entries import RunEntry

_EXPECTED = {"compare": "Add the model comparison", "lasso": "Add the LASSO"}


def choose_results(cohort: Cohort) -> tuple[list[Any], list[Any]]:
    """All that were chosen, in the order of the pages, and those of them that used the open cohort alone."""
    space = session.workspace()
    runs = {
        run.id: run
        for run in space.entries(RunEntry)
        if run.cohort_id == session.current_cohort_id() and run.status == "finished" and run.kind in ANALYSES
        if run.analysis and (run.digest == cohort.digest or run.kind == "validate")
    }
    newest = {run.kind: id for id, run in reversed(runs.items())}
    labels = {id: f"{run.name}, {when(run)}" for id, run in runs.items()}
    chosen = st.multiselect(
        "Runs in the report",
        labels,
        list(newest.values()),
        labels.__getitem__,
        f"report.runs.{hash(tuple(runs))}",
        help="The patients, harmonisation and clearance are always there, as their pages now show them.",
        placeholder="None yet" if not runs else "Choose runs",
    )
    for name in [name for name in _EXPECTED if name not in newest]:
        form = AnalysisForm(name, cohort, [Screening])
        background_result(form.analysis, cohort, form.settings, _EXPECTED[name], draw=lambda result: None)

    quick = ["baseline", *["harmonise", "clearance", "screen"] * bool(cohort.roles.radiomic)]
    results = [(AnalysisForm(name, cohort, [Screening]).run_now(), True) for name in quick]
    for run in sorted((runs[id] for id in chosen), key=lambda run: list(ANALYSES).index(run.kind)):
        results.append((space.result(run, ANALYSES[run.kind].load), run.digest == cohort.digest))
    return [result for result, _ in results], [result for result, own in results if own]


def extraction_settings() -> ExtractionSettings | None:
    """Those that the Scans page left with this cohort, if it came from there."""
    nothing, space = ExtractionSettings(), session.workspace()
    # Adding a clinical sheet makes a new cohort, so the one made from the features alone is asked too.
    files, _ = session.current_sources() or ([], None)
    cohort_ids = [session.current_cohort_id(), *(space.cohort_from([file]) for file in files)]
    found = (space.remembered(cohort_id, "extraction", nothing) for cohort_id in cohort_ids)
    return next((settings for settings in found if settings is not nothing), None)
