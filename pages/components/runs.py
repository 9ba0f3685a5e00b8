"""A background run on a page: its start button, its progress, or its result."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from pages.components import session
from pages.components.render import show
from pages.components.server import server
from pages.components.share import share_button
from pages.components.text import plain
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import view_of
from radiomics_core.catalogue.analysis import LONG_RUN_SECONDS, Analysis
from radiomics_core.workspace.describe import changed_settings, duration, progress_text
from radiomics_core.workspace.entries import JOB, Request, RunEntry
from radiomics_core.workspace.runner import Work
from radiomics_core.workspace.stored_settings import SHARED

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort

Draw = Callable[[Any], None]

OPEN_RUN = "run"  # My work's query parameter
_ADOPTIONS = "runs.adoptions"
_POLL_SECONDS_FOR_OTHER_RUNS = 2


def background_result(
    analysis: Analysis, cohort: "Cohort", settings: Settings, button_label: str, draw: Draw | None = None
) -> Any:
    """Returns the finished result, or None. `draw` gets the finished result; partial ones show as their view."""
    space, cohort_id = session.workspace(), session.current_cohort_id()
    request = Request.of(analysis, cohort_id, cohort, settings)
    run_id = space.run_id(request)
    for job in server().runner.jobs(space):
        concerns_user = job.space.seat == space.seat or job.request.cohort_id == cohort_id
        if job.id != run_id and job.request.kind == analysis.name and concerns_user:
            _mention_other_run(job.id, run_id, analysis, request.digest)
    result = _follow(
        run_id,
        restart=partial(server().runner.analyse, space, cohort_id, analysis, cohort, settings),
        offer=partial(_offer_analysis, analysis, cohort, settings, button_label, run_id),
        load=analysis.load,
        draw_partial=partial(show_partial, key=run_id),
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
    request = Request(JOB, title, key)
    run_id = request.run_id(session.workspace().owner)
    start = partial(server().runner.start, session.workspace(), request, work)

    def offer() -> None:
        if st.button(button_label, f"{title}.start", type="primary"):
            start()
            st.rerun()

    return _follow(run_id, start, offer, load, draw_partial)


def form_key(analysis: Analysis) -> str:
    """The start of the key of each of its settings' widgets."""
    return f"{analysis.name}.{session.current_digest()[:12]}.{st.session_state.get(_ADOPTIONS, 0)}"


def adopt_settings(analysis: Analysis, settings: Settings) -> None:
    """Set the analysis's page to these settings, and the groups of them that pages share."""
    session.remember(analysis.name, settings)
    for group, key in SHARED.items():
        if settings.holds(group):
            session.remember(key, settings.part(group))
    # Widgets with new keys start afresh, from what is remembered.
    st.session_state[_ADOPTIONS] = st.session_state.get(_ADOPTIONS, 0) + 1


def show_result(result: Any, key: str) -> None:
    view = view_of(result)
    show(view, key)
    share_button(view, key, result.settings)


def show_partial(result: Any, key: str) -> None:
    show(view_of(result), key)


def show_progress(run_id: str, draw_partial: Draw | None) -> None:
    seconds = _poll_seconds()
    st.fragment(_draw_progress, run_every=seconds)(run_id, draw_partial, seconds)


def _poll_seconds() -> float:
    """Drawing partial results takes the server's time, so the more users watch, the less often each is served."""
    users = server().runner.busy_users()
    return 0.5 if users <= 1 else 2 if users <= 4 else 5


def _draw_progress(run_id: str, draw_partial: Draw | None, poll_seconds: float) -> None:
    _, job = server().runner.find(session.workspace(), run_id)
    if job is None or poll_seconds != _poll_seconds():
        st.rerun()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.progress(job.fraction, plain(progress_text(job)))
    row.button("Cancel", f"{run_id}.cancel", on_click=server().runner.cancel, args=(job.space, run_id))
    if draw_partial and job.partial_result:
        st.caption("Results so far. They will change until the run has finished.")
        draw_partial(job.partial_result())


def show_why_stopped(run: RunEntry) -> None:
    if run.status == "started":
        st.warning("This run was interrupted when the server stopped.")
    elif run.status == "failed":
        st.error(plain(run.message))
    else:
        st.caption("This run was cancelled.")


def open_run(run_id: str) -> None:
    st.switch_page("pages/library.py", query_params={OPEN_RUN: run_id})


def _follow(
    run_id: str,
    restart: Callable[[], object],
    offer: Callable[[], None],
    load: Callable[[bytes], Any],
    draw_partial: Draw | None,
) -> Any:
    space = session.workspace()
    run, job = server().runner.find(space, run_id)
    if run is None:
        offer()
    elif run.status == "finished":
        return space.result(run, load)
    elif job:
        if run.attempts > 1:
            st.caption("This run was interrupted when the server stopped, so it has started again.")
        show_progress(run_id, draw_partial)
    elif run.status == "started" and run.attempts == 1:
        # Only once by itself, in case it was this run that brought the server down.
        restart()
        st.rerun()
    else:
        show_why_stopped(run)
        offer()
    return None


def _offer_analysis(
    analysis: Analysis, cohort: "Cohort", settings: Settings, label: str, run_id: str
) -> None:
    runner, estimate = server().runner, f"{run_id}.estimate"
    start = partial(runner.analyse, session.workspace(), session.current_cohort_id(), analysis, cohort)
    if estimate not in st.session_state:
        # Not keyed by the run: the click that also ends typing in a field changes the settings.
        if st.button(label, f"{analysis.name}.start", type="primary"):
            with st.spinner("Checking how long this will take..."):
                seconds = analysis.estimate_seconds(cohort, settings, runner.cores.count)
            if seconds > LONG_RUN_SECONDS:
                st.session_state[estimate] = seconds
            else:
                start(settings)
            st.rerun()
        return

    seconds = st.session_state[estimate]
    smaller = analysis.code.smaller(settings, LONG_RUN_SECONDS / 2 / seconds)
    changes = changed_settings(settings, smaller)
    where = " on this computer alone, and less on the cluster" if runner.scheduler else ""
    offer = f" A smaller one sets {'; '.join(changes)}." if changes else ""
    st.warning(plain(f"This run would take about {duration(seconds)}{where}.{offer}"))
    row = st.container(horizontal=True)
    if changes and row.button("Start the smaller run", f"{run_id}.smaller", type="primary"):
        start(smaller)
        adopt_settings(analysis, smaller)
        st.rerun()
    if row.button("Start the full run", f"{run_id}.full"):
        start(settings)
        st.rerun()


@st.fragment(run_every=_POLL_SECONDS_FOR_OTHER_RUNS)
def _mention_other_run(run_id: str, beside: str, analysis: Analysis, digest: str) -> None:
    space, key = session.workspace(), f"{beside}.{run_id}"
    run, job = server().runner.find(space, run_id)
    if run is None or not (job or run.status == "finished"):
        return
    same_data = run.digest == digest and run.cohort_id == session.current_cohort_id()
    state = f"is still going ({job.fraction:.0%})" if job else "has finished"
    row = st.container(horizontal=True, vertical_alignment="center", border=True)
    row.markdown(f"A run {'with other settings' if same_data else 'on other data'} {state}.", width="stretch")
    if same_data:
        if row.button("Go back to it", f"{key}.back"):
            adopt_settings(analysis, analysis.settings.model_validate_json(run.settings))
            st.rerun()
    elif row.button("Show it", f"{key}.show"):
        open_run(run_id)
    if job:
        row.button("Cancel that run", f"{key}.cancel", on_click=server().runner.cancel, args=(space, run_id))
