"""What surrounds every page: the sidebar, and the message when something goes wrong."""

import streamlit as st

from pages.components import session
from pages.components.server import server
from pages.components.text import plain
from radiomics_core.base.errors import InputError
from radiomics_core.running.compiling import COMPILING
from radiomics_core.workspace.entries import CohortEntry
from radiomics_core.workspace.runner import APOLOGY

_SECONDS_BETWEEN_LOOKS_AT_COMPILING = 2


def show_sidebar() -> None:
    cohort = session.workspace().entry(CohortEntry, session.current_cohort_id())
    with st.sidebar:
        # Hidden by the style sheet. It keeps the cohort's random id in the address, so a reload returns to it.
        st.session_state[session.COHORT_PARAMETER] = cohort.id if cohort else ""
        st.text_input("Cohort", key=session.COHORT_PARAMETER, bind="query-params")
        if cohort:
            st.markdown(f"**{plain(cohort.name)}**")
            synthetic = " :orange-badge[Synthetic]" if cohort.synthetic else ""
            st.caption(f"{cohort.patients:,} patients{synthetic}")
        else:
            st.caption("No cohort is open.")
        if server().warm_up.is_alive():
            _mention_compiling()
        if not session.on_own_machine():
            name = session.user().name
            st.caption(f"Signed in as {plain(name)}" if name else "Signed in")
            st.html('<a href="/sign-out" style="color: inherit; font-size: 0.875rem">Sign out</a>')


def show_error(error: Exception) -> bool:
    st.error(plain(error if isinstance(error, InputError) else APOLOGY))
    return True


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS_AT_COMPILING)
def _mention_compiling() -> None:
    if server().warm_up.compiling:
        st.caption(COMPILING)
