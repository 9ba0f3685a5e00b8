"""My work: every cohort, run, model and link, to reopen, rename, compare or delete."""

from functools import partial

import streamlit as st

from pages.components import session
from pages.components.entries import list_entries, manage_buttons
from pages.components.render import file_name
from pages.components.runs import OPEN_RUN
from pages.components.share import link_address, links_reach_others
from pages.components.stored_runs import compare_runs, list_runs, show_run
from radiomics_core.workspace.entries import CohortEntry, LinkEntry, RunEntry

space = session.workspace()


def cohorts() -> None:
    def describe(cohort: CohortEntry) -> list[str]:
        marks = {"Synthetic": cohort.synthetic, "Open now": cohort.id == session.current_cohort_id()}
        return [f"{cohort.patients:,} patients", *(word for word, applies in marks.items() if applies)]

    for cohort, row in list_entries(
        space.entries(CohortEntry), describe, "No cohorts yet. Add one on Upload."
    ):
        if row.button("Open", f"{cohort.id}.open"):
            session.switch_cohort(cohort.id)
            st.switch_page("pages/upload.py")
        manage_buttons(row, cohort, "Its data, source files, runs and links will be removed from the disk.")
    if size := space.scratch_bytes():
        row = st.container(horizontal=True, vertical_alignment="center")
        row.caption(f"Copies of uploaded scans take up {size / 1e6:,.1f} MB.", width="content")
        row.button("Delete the scans", on_click=space.clear_scratch)


def models() -> None:
    from pages.components.validation import saved  # it loads the compiled code

    for model, row in list_entries(space.models(), lambda _: [], "No models yet. Freeze one on Validation."):
        if row.button("Open", f"{model.id}.open"):
            saved.choose_only(model.id)
            st.switch_page("pages/validation.py", query_params={"step": "Validate"})
        with row:
            saved.download_button(saved.load(model), model.id)
        manage_buttons(row, model, "Copies that you have downloaded will still work.")


def links() -> None:
    names = {cohort.id: cohort.name for cohort in space.entries(CohortEntry)}
    entries = space.entries(LinkEntry)
    if entries and not links_reach_others():
        st.caption("These links open only on this computer. To reach a colleague, send the file.")

    def describe(link: LinkEntry) -> list[str]:
        return [names[link.cohort_id]] if link.cohort_id in names else []

    for link, row in list_entries(entries, describe, "No links yet. Every result has a Share button."):
        row.link_button("Open", link_address(link.id), key=f"{link.id}.open")
        html = partial(space.link_html, link)
        row.download_button(
            "Download", html, file_name(link.name, "html"), key=f"{link.id}.file", on_click="ignore"
        )
        manage_buttons(row, link, "The link will stop working at once, for everyone.", verb="Revoke")


if run_id := st.query_params.get(OPEN_RUN):
    if st.button("All my work", icon=":material/arrow_back:", type="tertiary"):
        st.switch_page("pages/library.py", query_params={"tab": "Runs"})
    if run := space.entry(RunEntry, run_id):
        show_run(run)
    else:
        st.info("There is no such run in your work.")
else:
    sections = {
        "Cohorts": cohorts,
        "Runs": list_runs,
        "Compare runs": compare_runs,
        "Models": models,
        "Links": links,
    }
    tabs = st.tabs(list(sections), key="tab", on_change="rerun", bind="query-params")
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw()
