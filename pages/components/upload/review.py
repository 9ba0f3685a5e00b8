"""The cohort as it was read, with everything that can be corrected."""

import re

import streamlit as st

from pages.components import session
from pages.components.render import download_table, show
from pages.components.text import plain
from pages.components.upload import columns, draft, files, levels, patients, unassigned
from pages.components.upload.editor import Editor, editor_for
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import NONE, Undecided
from radiomics_core.reading.join import NoCommonIds
from radiomics_core.views import cohort as overview
from radiomics_core.views.blocks import Block, Notes, View

_OPTION_HINT = re.compile(r" \(--[-\w, ]+\)")  # the page has controls in their place


def show_review(sources: draft.Sources | None) -> None:
    """With no sources, the stored cohort is shown and cannot be changed."""
    editor = editor_for(*sources) if sources else None
    if editor and editor.reading and not editor.problem and draft.pending():
        try:
            session.open_cohort(editor.reading.cohort, editor.files, editor.spec)
        except InputError as problem:
            st.error(plain(problem))
            st.button("Cancel", on_click=draft.discard)
            return
        draft.discard()
        st.rerun()
    cohort = session.current_cohort()
    # One container for whatever is said at the top, so that the controls below it keep their place.
    with st.container():
        if editor and editor.problem:
            _show_problem(editor, cohort)
        elif cohort:
            _show("headline", *overview.headline(cohort))
        if editor and editor.reading and not editor.problem:
            _show_warnings(editor)
    if editor and not editor.reading:
        files.show_files(editor)
        return
    if cohort is None:
        return
    if editor and editor.reading:
        st.subheader("Which column is what", anchor=False)
        columns.show_main_roles(editor, editor.reading)
        for label, draw in {
            "All columns and their roles": columns.show_all_columns,
            "Merge levels, choose a reference level, say what is missing": levels.show_levels,
            "Filter patients, or keep some for external validation": patients.show_patients,
            f"Files ({len(editor.files)}): sheets, layout, ids and encoding": lambda e, _: files.show_files(
                e
            ),
        }.items():
            fold = st.expander(label, key=f"upload.fold.{label[:5]}", on_change="rerun")
            if fold.open:
                with fold:
                    draw(editor, editor.reading)

    st.subheader("Who is in the cohort", anchor=False)
    tables = [overview.scanner_table(cohort)] if cohort.roles.scanner else []
    tables += [*overview.exclusion_tables(cohort), overview.missing_table(cohort)]
    _show("tables", *(table for table in tables if len(table.frame)))
    if not len(tables[-1].frame):
        st.caption("No values are missing.")
    if editor and editor.reading and editor.reading.outliers:
        patients.show_outliers(editor, editor.reading)
    if cohort.notes:
        st.subheader("How the files were read", anchor=False)
        _show("notes", Notes([_OPTION_HINT.sub("", note) for note in cohort.notes]))
    download_table("Download the tidy table", cohort.table, "cohort.csv")
    page, label = (
        ("harmonisation", "check the scanners")
        if cohort.roles.radiomic
        else ("selection", "select variables")
    )
    st.page_link(f"pages/{page}.py", label=f"Next: {label}", icon=":material/arrow_forward:")


def _show(key: str, *blocks: Block) -> None:
    show(View(key, list(blocks)), "upload")


def _show_problem(editor: Editor, cohort: Cohort | None) -> None:
    problem = editor.problem
    if isinstance(problem, Undecided):
        st.warning(plain(_OPTION_HINT.sub("", problem.problem)), icon=":material/help:")
        if problem.setting in ("decimal", "repeated", "encoding"):
            with st.columns(2)[0]:
                files.show_setting(editor, problem.setting, about="question")
        if problem.setting == "scanner":
            st.button("Go on without a scanner column", on_click=lambda: editor.change(scanner=NONE))
        if isinstance(problem, NoCommonIds):
            files.show_near_matches(editor, problem.proposed)
    else:
        st.error(plain(_OPTION_HINT.sub("", str(problem))))
    if draft.pending():
        row = st.container(horizontal=True, vertical_alignment="center")
        row.button("Undo this change" if editor.reading else "Cancel this upload", on_click=draft.discard)
        if cohort:
            row.caption(f"Until this is settled, {plain(cohort.name)} stays open as it was.")


def _show_warnings(editor: Editor) -> None:
    assert editor.reading
    if names := editor.reading.separating:
        st.warning(f"{plain(listed(names))}: nearly tells the outcome alone. Is it known only afterwards?")
        st.button(
            "Leave it out",
            on_click=lambda: editor.change(role=editor.spec.role | dict.fromkeys(names, "ignored")),
        )
    if proposed := editor.reading.joined.proposed:
        st.warning(f"{len(proposed):,} ids nearly match an id in another file. Are they the same patients?")
        files.show_near_matches(editor, proposed)
    if editor.spec.encoding is None and any(file.encoding for file in editor.opened):
        st.info("The text is not UTF-8, so its encoding is a guess. Check that these words look right.")
        with st.columns(2)[0]:
            files.show_setting(editor, "encoding", about="question")
    if editor.reading.cohort.roles.unassigned:
        unassigned.show_question(editor, editor.reading)
