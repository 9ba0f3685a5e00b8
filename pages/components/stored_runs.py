"""Runs in My work: listed, reopened, or two side by side."""

import json
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.components import runs, session
from pages.components.entries import list_entries, manage_buttons
from pages.components.render import show
from pages.components.server import server
from pages.components.share import share_button
from pages.components.text import plain
from radiomics_core.base.phrases import listed
from radiomics_core.catalogue import ANALYSES
from radiomics_core.views.blocks import Chart, View
from radiomics_core.workspace import describe
from radiomics_core.workspace.entries import JOB, CohortEntry, RunEntry
from radiomics_core.workspace.stored_settings import restored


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
    if job:
        runs.show_progress(run.id, partial(runs.show_partial, key=run.id) if run.analysis else None)
    elif run.status != "finished":
        runs.show_why_stopped(run)
    elif run.kind == JOB:
        st.info("This has finished. Its result is on the page that started it.")
    else:
        view = describe.view_of_run(space, run)
        show(view, run.id)
        share_button(view, run.id, cohort_id=run.cohort_id)
        if run.by_earlier_method:
            _offer_models(space.stored_run(run).models, run.id)
    cohort = cohorts.get(run.cohort_id or "")
    if run.kind in ANALYSES and cohort and cohort.digest == run.digest:
        _offer_its_settings(run, cohort.id, is_stopped=not job and run.status != "finished")


def _offer_models(texts: list[str], key: str) -> None:
    """The page that offered them now runs another method."""
    if not texts:
        return
    from pages.components.validation.saved import save_button  # it loads the compiled code
    from radiomics_core.pipeline.frozen.file import from_text

    st.subheader("The models of this run", anchor=False)
    st.caption("They give the same risks as they did then.")
    for place, text in enumerate(texts):
        save_button(from_text(text), "Save to my models", f"{key}.model.{place}")


def _offer_its_settings(run: RunEntry, cohort_id: str, is_stopped: bool) -> None:
    space, analysis = session.workspace(), ANALYSES[run.kind]
    settings, lost = restored(analysis.settings, json.loads(run.settings))
    if lost:
        st.caption(plain(f"Today's method cannot take this run's {listed(lost)}."))
    row = st.container(horizontal=True)
    label = "Run it with today's method" if run.by_earlier_method else "Start it again"
    offered = is_stopped or run.by_earlier_method
    if offered and row.button(label, type="primary") and (cohort := space.cohort(cohort_id)):
        runs.open_run(server().runner.analyse(space, cohort_id, analysis, cohort, settings))
    if analysis.page and row.button("Carry on from these settings"):
        session.switch_cohort(cohort_id)
        runs.adopt_settings(analysis, settings)
        st.switch_page(f"pages/{analysis.page}.py")


def compare_runs() -> None:
    space = session.workspace()
    cohorts = {cohort.id: cohort for cohort in space.entries(CohortEntry)}
    finished = {
        run.id: run for run in space.entries(RunEntry) if run.status == "finished" and run.kind != JOB
    }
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
    views = [describe.view_of_run(space, run) for run in pair]
    if pair[0].digest != pair[1].digest:
        st.warning(
            "These runs used different data or column roles, so a difference may come from that alone."
        )
    if pair[0].kind == pair[1].kind and pair[0].version != pair[1].version:
        st.warning("The method changed between these runs, so a difference may come from that alone.")
    show(describe.differences(views, [run.settings_in_words for run in pair]))
    for side, (column, view) in enumerate(zip(st.columns(2, border=True), views, strict=True)):
        with column:
            show(_in_one_column(view), str(side))


def _about(run: RunEntry, cohorts: dict[str, CohortEntry]) -> list[str]:
    words = ["Earlier method"] if run.by_earlier_method else []
    if cohort := cohorts.get(run.cohort_id or ""):
        words.append(
            cohort.name if cohort.digest == run.digest else f"{cohort.name}, with other roles or patients"
        )
    if run.kind != JOB:
        words += describe.departures(run.settings_in_words) or ["Default settings"]
    return words


def _in_one_column(view: View) -> View:
    blocks = [
        replace(block, half_width=False) if isinstance(block, Chart) else block for block in view.blocks
    ]
    return replace(view, blocks=blocks)
