"""Files and choices that are not a cohort yet. Until they are, the open cohort stays as it was."""

import streamlit as st

from pages.components import session
from radiomics_core.cohort.spec import CohortSpec, SourceFile

Sources = tuple[list[SourceFile], CohortSpec]
_KEY = "upload.draft"


def propose(files: list[SourceFile], spec: CohortSpec) -> None:
    st.session_state[_KEY] = (session.current_cohort_id(), (files, spec))


def pending() -> Sources | None:
    made_for, sources = st.session_state.get(_KEY, (None, None))
    return sources if made_for == session.current_cohort_id() else None


def discard() -> None:
    st.session_state.pop(_KEY, None)
