"""Keeps a stored cohort as it is, and says where today's reading of its files differs."""

import streamlit as st

from pages.components import session
from pages.components.text import plain
from pages.components.upload import draft
from pages.components.upload.editor import editor_for
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading.stored import reopened

_KEY = "upload.reopened"


def stored_sources() -> tuple[draft.Sources | None, bool]:
    """The open cohort's files and choices, and whether they give that very cohort."""
    cohort, sources = session.current_cohort(), session.current_sources()
    if cohort is None or sources is None:
        return None, True
    files, spec = sources

    def read(spec: CohortSpec) -> Cohort | InputError:
        editor = editor_for(files, spec)
        if editor.problem:
            return editor.problem
        assert editor.reading
        return editor.reading.cohort

    checked, checked_sources, found = st.session_state.get(_KEY, (None, None, None))
    if checked is not cohort or checked_sources != sources:
        found = reopened(cohort, spec, read)
        st.session_state[_KEY] = cohort, sources, found
    if found.spec != spec:
        lead = "This cohort is as it was stored, and its files would now be read differently."
        st.warning("\n- ".join([lead, *map(plain, found.differences)]), icon=":material/history:")
        row = st.container(horizontal=True, vertical_alignment="center")
        row.button("Read the files again", type="primary", on_click=draft.propose, args=[files, spec])
        if found.spec:
            row.button("Keep the stored roles", on_click=draft.propose, args=[files, found.spec])
        else:
            row.caption("Until then it can be analysed, but not changed.")
    return (files, found.spec or spec), found.spec is not None
