"""Runs in My work: listed, reopened, or two side by side."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.components import runs, session
from pages.components.entries import list_entries, manage_buttons
from pages.components.render import show
from pages.components.server import server
from pages.components.text import plain
from radiomics_core.catalogue import ANALYSES, view_of
from radiomics_core.views.blocks import Chart, View
from radiomics_core.workspace import describe
from radiomics_core.workspace.entries import CohortEntry, RunEntry


def list_runs() -> None:
    space = session.workspace()
    cohorts = {cohort.id: cohort for cohort in space.entries(CohortEntry)}

    def details(run: RunEntry) -> list[str]:
        current, job = server().runner.find(space, run.id)
        return [describe.status_text(current or run, job), *_about(run, cohorts)]

    none = "No runs yet. Feature selection, the LASSO and model comparison are kept here."
    for run, row in list_entries(space.entries(RunEntry), details, none):
        if row.button("Open", f"{run.id}.open"):
            runs.open_run(run.id)
        manage_buttons(row, run, "Links that you have made of it stay until you revoke them.")


def show_run(stored: RunEntry) -> None:
    space = session.workspace()
    run, job = server().runner.find(space, stored.id)
    run = run or stored
    st.subheader(plain(run.name), anchor=False)
    cohorts = {cohort.id: cohort for cohort in space.entries(CohortEntry)}
    st.caption(plain(" · ".join([describe.when(run), *_about(run, cohorts)])))
    analysis = run.analysis
    if job:
        runs.show_progress(run.id, partial(runs.show_partial, key=run.id) if analysis else None)
    elif run.status != "finished":
        runs.show_why_stopped(run)
    elif analysis:
        runs.show_result(space.result(run, analysis.load), run.id, run.cohort_id)
    elif run.kind in ANALYSES:
        st.info("The method has been corrected since this run. Run it again on its page for today's numbers.")
    else:
        st.info("This has finished. Its result is on the page that started it.")
    cohort = space.cohort(run.cohort_id)
    if not (analysis and run.cohort_id and cohort and cohort.digest == run.digest):
        return
    settings = analysis.settings.model_validate_json(run.settings)
    row = st.container(horizontal=True)
    if not job and run.status != "finished" and row.button("Start it again", type="primary"):
        server().runner.analyse(space, run.cohort_id, analysis, cohort, settings)
        st.rerun()
    if analysis.page and row.button("Carry on from these settings"):
        session.switch_cohort(run.cohort_id)
        runs.adopt_settings(analysis, settings)
        st.switch_page(f"pages/{analysis.page}.py")


def compare_runs() -> None:
    space = session.workspace()
    cohorts = {cohort.id: cohort for cohort in space.entries(CohortEntry)}
    finished = {run.id: run for run in space.entries(RunEntry) if run.status == "finished" and run.analysis}
    if len(finished) < 2:
        st.info("Once two runs have finished, you can see them side by side here.")
        return
    labels = {
        id: " · ".join([f"{len(finished) - place}. {run.name}", *_about(run, cohorts)])
        for place, (id, run) in enumerate(finished.items())
    }
    kinds = [run.kind for run in finished.values()]
    alike = kinds.index(kinds[0], 1) if kinds[0] in kinds[1:] else 1
    pair = [
        finished[st.selectbox(label, list(labels), index, labels.__getitem__)]
        for label, index in [("First run", alike), ("Second run", 0)]
    ]
    results = [space.result(run, ANALYSES[run.kind].load) for run in pair]
    if pair[0].digest != pair[1].digest:
        st.warning(
            "These runs used different data or column roles, so a difference may come from that alone."
        )
    show(describe.differences(*results))
    for side, (column, result) in enumerate(zip(st.columns(2, border=True), results, strict=True)):
        with column:
            show(_in_one_column(view_of(result)), str(side))


def _about(run: RunEntry, cohorts: dict[str, CohortEntry]) -> list[str]:
    words = []
    if cohort := cohorts.get(run.cohort_id or ""):
        words.append(
            cohort.name if cohort.digest == run.digest else f"{cohort.name}, with other roles or patients"
        )
    if run.analysis:
        settings = run.analysis.settings.model_validate_json(run.settings)
        words += describe.departures(settings) or ["Default settings"]
    return words


def _in_one_column(view: View) -> View:
    blocks = [
        replace(block, half_width=False) if isinstance(block, Chart) else block for block in view.blocks
    ]
    return replace(view, blocks=blocks)
