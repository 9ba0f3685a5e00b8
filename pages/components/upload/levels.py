"""Controls for the levels of a category, and for what counts as missing."""

import streamlit as st

from pages.components.upload import draft
from pages.components.upload.columns import with_few_values
from pages.components.upload.editor import Editor
from radiomics_core.cohort.levels import as_category, with_unknown
from radiomics_core.reading.load import Reading
from radiomics_core.reading.revise import merges_of, with_merges
from radiomics_core.reading.roles import MOST_SCANNERS


def show_levels(editor: Editor, reading: Reading) -> None:
    roles = reading.cohort.roles
    names = [name for name in with_few_values(reading, MOST_SCANNERS) if name not in roles.radiomic]
    names.sort(key=lambda name: name in roles.ignored)
    name = st.columns(2)[0].selectbox("Column", names, key="upload.levels.column")
    if name:
        _show_column(editor, reading, name)
    for column, setting, example in zip(
        st.columns(2), ("missing", "not_missing"), ("Such as 999", "Such as NA, or age:999"), strict=True
    ):
        with column:
            chosen = getattr(editor.spec, setting)
            editor.widget(
                st.multiselect,
                setting,
                chosen,
                options=chosen,
                accept_new_options=True,
                placeholder=example,
                help="Type a spelling and press Enter. For one column only, type its name first: grade:9",
            )


def _show_column(editor: Editor, reading: Reading, name: str) -> None:
    counts = with_unknown(reading.everyone[name]).value_counts(sort=False)
    levels = list(counts.index)
    as_read = list(with_unknown(reading.joined.table[name]).cat.categories)
    merges = merges_of(editor.spec, name, as_read)
    key = f"upload.levels.{name}.{levels}"
    picking, naming, button = st.columns([3, 2, 1], vertical_alignment="bottom")
    chosen = picking.multiselect(
        "Levels to merge", levels, format_func=lambda level: f"{level} ({counts[level]})", key=f"{key}.chosen"
    )
    naming.text_input("Name of the merged level", placeholder=" or ".join(chosen), key=f"{key}.name")

    def merge() -> None:
        new = st.session_state[f"{key}.name"].strip() or " or ".join(chosen)
        renames = {level: new if merged in chosen else merged for level, merged in merges.items()}
        draft.propose(editor.files, with_merges(editor.spec, name, renames))

    button.button("Merge", on_click=merge, disabled=not chosen, width="stretch")
    if any(level != merged for level, merged in merges.items()):
        unmerged = with_merges(editor.spec, name, {level: level for level in as_read})
        st.button("Undo this column's merges", on_click=draft.propose, args=[editor.files, unmerged])
    if name in reading.cohort.roles.clinical and reading.everyone[name].dtype == "category":
        known = list(as_category(reading.everyone[name]).cat.categories)
        with st.columns(2)[0]:
            editor.choice(
                "reference",
                known[0],
                known,
                lambda level: editor.change_entry("reference", name, level),
                help="Models compare the other levels with this one.",
            )
