"""Which results a report holds."""

from typing import Any

import streamlit as st

from pages.components import session
from pages.components.analysis_form import AnalysisForm
from pages.components.runs import background_result
from radiomics_core.base.phrases import mid_sentence
from radiomics_core.catalogue import ANALYSES
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.report.usual import usual_analyses
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.selection.settings import Screening
from radiomics_core.workspace.describe import when
from radiomics_core.workspace.entries import RunEntry


def choose_results(cohort: Cohort) -> tuple[list[Any], list[Any]]:
    """All that were chosen, in the order of the pages, and those of them that used other files."""
    space, usual, digest = session.workspace(), usual_analyses(cohort), session.current_digest()
    finished = [
        run
        for run in reversed(space.entries(RunEntry))
        if run.cohort_id == session.current_cohort_id() and run.status == "finished"
    ]
    runs = {
        run: run.analysis
        for run in finished
        if run.analysis and (run.digest == digest or run.analysis.applies_models)
    }
    preparation = AnalysisForm("lasso", cohort).settings.part(PreparationSettings)
    labels, newest = {}, {}
    for number, (run, analysis) in enumerate(runs.items(), 1):
        labels[run.id] = f"{number}. {run.name}, {when(run)}"
        if analysis.applies_models:
            newest[run.id] = run.id
        elif run.current_settings and run.current_settings.part(PreparationSettings) == preparation:
            newest[run.kind] = run.id
        else:
            labels[run.id] += " (other harmonisation or filter)"
    quick = [a for a in ANALYSES.values() if a.quick and a.suits(cohort) and not a.applies_models]
    labels |= {analysis.name: analysis.title for analysis in quick if analysis not in usual}
    chosen = st.multiselect(
        "Runs in the report",
        labels,
        list(newest.values()),
        labels.__getitem__,
        f"report.runs.{hash(tuple(labels.items()))}",
        help="The patients, harmonisation and clearance are always there, as their pages now show them.",
        placeholder="Choose runs" if runs else "None yet",
    )
    if any(run.by_earlier_method for run in finished):
        st.caption(
            "Runs by an earlier method stay out of the report. My work opens them, and runs them again."
        )
    for analysis in reversed(usual):
        if not (analysis.quick or analysis.name in newest):
            settings = AnalysisForm(analysis.name, cohort, [Screening]).settings
            label = f"Add the {mid_sentence(analysis.title)}"
            background_result(analysis, cohort, settings, label, draw=lambda result: None)

    results = [
        AnalysisForm(analysis.name, cohort, [Screening]).run_now()
        for analysis in quick
        if analysis in usual or analysis.name in chosen
    ]
    elsewhere = []
    for run in sorted(runs, key=lambda run: list(ANALYSES).index(run.kind)):
        if run.id in chosen:
            results.append(space.result(run, runs[run].load))
            if run.digest != digest:
                elsewhere.append(results[-1])
    return results, elsewhere


def extraction_settings() -> ExtractionSettings | None:
    """Those that the Scans page left with this cohort, if it came from there."""
    nothing, space = ExtractionSettings(), session.workspace()
    # Adding a clinical sheet makes a new cohort, so the one made from the features alone is asked too.
    files, _ = session.current_sources() or ([], None)
    cohort_ids = [session.current_cohort_id(), *(space.cohort_from([file]) for file in files)]
    found = (space.remembered(cohort_id, "extraction", nothing) for cohort_id in cohort_ids)
    return next((settings for settings in found if settings is not nothing), None)
