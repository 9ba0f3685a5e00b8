"""Lists of stored work, each entry with Rename and Delete."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.components import session
from pages.components.server import server
from pages.components.text import plain
from radiomics_core.workspace.describe import when
from radiomics_core.workspace.entries import Entry
from radiomics_core.workspace.workspace import LONGEST_NAME

Kind = TypeVar("Kind", bound=Entry)
_SHOWN_AT_FIRST = 25


def list_entries(
    entries: Sequence[Kind], describe: Callable[[Kind], list[str]], if_none: str
) -> Iterator[tuple[Kind, DeltaGenerator]]:
    """Yields each entry with the row that its buttons go in."""
    if not entries:
        st.info(if_none)
    if len(entries) > _SHOWN_AT_FIRST and not st.toggle(f"Show all {len(entries):,}, not only the newest"):
        entries = entries[:_SHOWN_AT_FIRST]
    for entry in entries:
        row = st.container(horizontal=True, vertical_alignment="center", border=True)
        text = row.container(gap=None)
        text.markdown(f"**{plain(entry.name)}**")
        text.caption(plain(" · ".join([when(entry), *describe(entry)])))
        yield entry, row


def manage_buttons(row: DeltaGenerator, entry: Entry, consequence: str, verb: str = "Delete") -> None:
    if row.button("Rename", f"{entry.id}.rename"):
        _rename(entry)
    if row.button(verb, f"{entry.id}.delete"):
        _confirm(entry, consequence, verb)


@st.dialog("Rename")
def _rename(entry: Entry) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", entry.name, max_chars=LONGEST_NAME)
        if st.form_submit_button("Save", type="primary"):
            session.workspace().rename(entry, name)
            st.rerun()


@st.dialog("This cannot be undone")
def _confirm(entry: Entry, consequence: str, verb: str) -> None:
    st.markdown(f"{verb} **{plain(entry.name)}**? {consequence}")
    row = st.container(horizontal=True)
    if row.button(verb, "confirm", type="primary"):
        server().runner.delete(session.workspace(), entry)
        st.rerun()
    if row.button("Keep it"):
        st.rerun()
