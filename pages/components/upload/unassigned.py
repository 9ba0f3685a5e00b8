"""The one question about columns that were not recognised."""

import streamlit as st

from pages.components.upload.editor import Editor
from radiomics_core.base.phrases import counted
from radiomics_core.cohort.cohort import CLINICAL, IGNORED, RADIOMIC
from radiomics_core.cohort.levels import is_number
from radiomics_core.reading.load import Reading
from radiomics_core.views.cohort import unassigned_table

_KNOWN, _FEATURE = "Known by then", "Is a radiomic feature"


def show_question(editor: Editor, reading: Reading) -> None:
    frame, table = unassigned_table(reading).frame, reading.cohort.table
    names = list(frame["Column"])
    key = f"upload.unassigned.{hash(tuple(names))}"

    def settle(everything: str | None = None) -> None:
        roles = dict.fromkeys(names, everything or IGNORED)
        for row, ticks in ({} if everything else st.session_state[key]["edited_rows"]).items():
            if ticks.get(_FEATURE):
                roles[names[row]] = RADIOMIC
            elif ticks.get(_KNOWN):
                roles[names[row]] = CLINICAL
        editor.change(role=editor.spec.role | roles)

    with st.container(border=True):
        st.warning(
            f"{counted(len(names), 'column')} not used yet, so verdicts are provisional. "
            "Would each be known when the prediction is made?",
            icon=":material/help:",
        )
        ticks = [_KNOWN, _FEATURE] if any(is_number(table[name]) for name in names) else [_KNOWN]
        st.data_editor(
            frame.assign(**dict.fromkeys(ticks, False)),
            hide_index=True,
            disabled=list(frame.columns),
            column_order=["Column", *ticks, *frame.columns[1:]],
            column_config={name: st.column_config.Column(width="medium") for name in frame.columns},
            key=key,
        )
        row = st.container(horizontal=True, vertical_alignment="center")
        row.button("Use the ticked, leave out the rest", type="primary", on_click=settle)
        row.button("All are known by then", on_click=settle, args=[CLINICAL])
        if not reading.cohort.roles.radiomic and all(is_number(table[name]) for name in names):
            row.button("All are radiomic features", on_click=settle, args=[RADIOMIC])
        row.caption("What is known by then becomes a clinical variable.")
