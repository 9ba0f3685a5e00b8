"""A background run on a page: its start button, its progress, or its result."""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from pages.components import session
from pages.components.render import show
from pages.components.server import server
from pages.components.share import share_button
from pages.components.text import plain
from radiomics_core.analyses.analysis import LONG_RUN_SECONDS, Analysis
from radiomics_core.settings import Settings
from radiomics_core.views import view_of
from radiomics_core.workspace.describe import changed_settings
from radiomics_core.workspace.entries import Request, RunEntry
from radiomics_core.workspace.runner import Job, Work

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort

Draw = Callable[[Any], None]

OPEN_RUN = "run"  # My work's query parameter
_POLL_SECONDS = 0.5
_POLL_SECONDS_FOR_OTHER_RUNS = 2


def background_result(
    analysis: Analysis, cohort: "Cohort", settings: Settings, button_label: str, draw: Draw | None = None
) -> Any:
    """Returns the finished result, or None. `draw` gets the finished result; partial ones show as their view."""

    def request(chosen: Settings) -> Request:
        stored = json.dumps(chosen.model_dump(mode="json"), sort_keys=True)
        cohort_id = session.current_cohort_id()
        return Request(analysis.name, analysis.title, cohort.digest, cohort_id, analysis.version, stored)

    def start(chosen: Settings) -> str:
        return server().runner.start(
            session.workspace(), request(chosen), partial(analysis.run, cohort, chosen)
        )

    run_id = request(settings).run_id(session.workspace().owner)
    for job in server().runner.jobs(session.workspace()):
        other = session.workspace().entry(RunEntry, job.id)
        if other and other.id != run_id and other.kind == analysis.name:
            _mention_other_run(other.id, run_id)
    result = _follow(
        run_id,
        restart=partial(start, settings),
        offer=partial(_offer_analysis, analysis, cohort, settings, button_label, run_id, start),
        load=analysis.load,
        draw_partial=partial(show_partial, run_id),
    )
    if result is not None:
        (draw or partial(show_result, key=run_id))(result)
    return result


def background_job(
    key: str,
    title: str,
    work: Work,
    load: Callable[[bytes], Any],
    button_label: str,
    draw_partial: Draw | None = None,
) -> Any:
    """Like `background_result`, for work that has no cohort. It returns the finished result and draws none.

    `key` must change whenever the result would. `work` returns a Record, and `load` reads its JSON back.
    """
    request = Request("job", title, key)
    run_id = request.run_id(session.workspace().owner)
    start = partial(server().runner.start, session.workspace(), request, work)

    def offer() -> None:
        if st.button(button_label, f"{run_id}.start", type="primary"):
            start()
            st.rerun()

    return _follow(run_id, start, offer, load, draw_partial)


def show_result(result: Any, key: str) -> None:
    view = view_of(result)
    show(view, key)
    share_button(view, key, getattr(result, "settings", None))


def show_partial(key: str, result: Any) -> None:
    show(view_of(result), key)


@st.fragment(run_every=_POLL_SECONDS)
def show_progress(run_id: str, draw_partial: Draw | None) -> None:
    _, job = server().runner.find(session.workspace(), run_id)
    if job is None:
        st.rerun()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.progress(job.fraction, plain(progress_text(job)))
    _cancel_button(row, run_id, f"{run_id}.cancel")
    if draw_partial and job.partial_result:
        st.caption("Results so far. They will change until the run has finished.")
        draw_partial(job.partial_result())


def progress_text(job: Job) -> str:
    if job.thread is None:
        return "Waiting for one of your earlier runs to finish"
    left = job.seconds_left()
    text = f"{job.stage or 'Preparing'}: {job.fraction:.0%}"
    return f"{text}, about {duration(left)} left" if left is not None else text


def duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


def _follow(
    run_id: str,
    restart: Callable[[], object],
    offer: Callable[[], None],
    load: Callable[[bytes], Any],
    draw_partial: Draw | None,
) -> Any:
    space = session.workspace()
    run, job = server().runner.find(space, run_id)
    if run and run.status == "finished":
        return space.result(run, load)
    interrupted = run is not None and run.status == "started" and job is None
    # Only once by itself, in case it was this run that brought the server down.
    if run and interrupted and run.attempts == 1:
        restart()
        st.rerun()
    if run and job:
        if run.attempts > 1:
            st.caption("This run was interrupted when the server stopped, so it has started again.")
        show_progress(run_id, draw_partial)
        return None
    if interrupted:
        st.warning(
            "This run has been interrupted more than once, when the server stopped. You can start it again."
        )
    elif run and run.status == "failed":
        st.error(plain(run.message))
    elif run:
        st.caption("This run was cancelled.")
    offer()
    return None


def _offer_analysis(
    analysis: Analysis,
    cohort: "Cohort",
    settings: Settings,
    label: str,
    run_id: str,
    start: Callable[[Settings], str],
) -> None:
    estimate = f"{run_id}.estimate"
    if estimate not in st.session_state:
        if st.button(label, f"{run_id}.start", type="primary"):
            with st.spinner("Checking how long this will take..."):
                seconds = analysis.estimate_seconds(cohort, settings, server().runner.cores.count)
            if seconds > LONG_RUN_SECONDS:
                st.session_state[estimate] = seconds
            else:
                start(settings)
            st.rerun()
        return
    seconds = st.session_state[estimate]
    smaller = analysis.smaller(settings, LONG_RUN_SECONDS / 2 / seconds)
    changes = changed_settings(settings, smaller)
    where = " on this computer alone, and less on the cluster" if server().runner.scheduler else ""
    offer = f" A smaller run changes this: {'; '.join(changes)}." if changes else ""
    st.warning(plain(f"This run would take about {duration(seconds)}{where}.{offer}"))
    row = st.container(horizontal=True)
    if changes and row.button("Start the smaller run", f"{run_id}.smaller", type="primary"):
        open_run(start(smaller))
    if row.button("Start the full run", f"{run_id}.full"):
        start(settings)
        st.rerun()


def open_run(run_id: str) -> None:
    st.switch_page("pages/library.py", query_params={OPEN_RUN: run_id})


@st.fragment(run_every=_POLL_SECONDS_FOR_OTHER_RUNS)
def _mention_other_run(run_id: str, beside: str) -> None:
    run, job = server().runner.find(session.workspace(), run_id)
    if run is None or run.status not in ("started", "finished"):
        return
    row = st.container(horizontal=True, vertical_alignment="center", border=True)
    state = f"is still going ({job.fraction:.0%})" if job else "has finished"
    row.markdown(f"A run with other settings or data {state}.", width="stretch")
    if row.button("Go to that run", f"{beside}.{run_id}.open"):
        open_run(run_id)
    if job:
        _cancel_button(row, run_id, f"{beside}.{run_id}.cancel", "Cancel that run")


def _cancel_button(row: Any, run_id: str, key: str, label: str = "Cancel") -> None:
    row.button(label, key, on_click=server().runner.cancel, args=(session.workspace(), run_id))
