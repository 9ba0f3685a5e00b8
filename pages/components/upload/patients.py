"""Controls for who is in the cohort."""

import streamlit as st

from pages.components.text import plain
from pages.components.upload.columns import with_few_values
from pages.components.upload.editor import Editor
from radiomics_core.base.phrases import listed
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.cohort.levels import as_category, is_number
from radiomics_core.cohort.vocabulary import SPLIT
from radiomics_core.reading.load import Reading
from radiomics_core.reading.outcome import MOST_LEVELS
from radiomics_core.reading.roles import MOST_SCANNERS

_OUTLYING = "Features far from those of all other patients"


def show_patients(editor: Editor, reading: Reading) -> None:
    _show_filter(editor, reading)
    for name, condition in editor.spec.keep.items():
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(plain(f"Keeping {name}: {condition.replace('|', ', ').replace('..', ' to ')}"))
        row.button(
            "Remove filter",
            f"upload.unfilter.{name}",
            on_click=editor.change_entry,
            args=["keep", name, None],
        )
    st.divider()
    _show_exclusions(editor, reading)
    st.divider()
    _show_external(editor, reading)


def show_outliers(editor: Editor, reading: Reading) -> None:
    shares = (f"{name} ({share:.0%} of them)" for name, share in reading.outliers.items())
    st.info(plain(f"Features far from everyone else's: {listed(shares)}. Check the scan and the contour."))
    _leave_out(editor, "outliers", list(reading.outliers), 0, _OUTLYING)


def _show_exclusions(editor: Editor, reading: Reading) -> None:
    _leave_out(editor, "anyone", list(reading.cohort.ids), None, "")
    for name, reason in editor.spec.exclude.items():
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(plain(f"Left out {name}: {reason}"))
        row.button(
            "Put back", f"upload.back.{name}", on_click=editor.change_entry, args=["exclude", name, None]
        )


def _leave_out(editor: Editor, about: str, ids: list[str], start: int | None, reason: str) -> None:
    key = f"upload.exclude.{about}.{hash(tuple(ids))}"

    def leave_out() -> None:
        if name := st.session_state[f"{key}.who"]:
            editor.change_entry("exclude", name, st.session_state[f"{key}.why"])

    with st.form(key, border=False):
        who, why, button = st.columns([2, 3, 1], vertical_alignment="bottom")
        who.selectbox("Patient to leave out", ids, start, key=f"{key}.who")
        why.text_input("Reason", reason, 200, f"{key}.why", help="Reports give the reason, and not the id.")
        button.form_submit_button("Leave out", on_click=leave_out, width="stretch")


def _show_filter(editor: Editor, reading: Reading) -> None:
    which, condition, button = st.columns([2, 3, 1], vertical_alignment="bottom")
    name = which.selectbox("Filter by", list(reading.distinct), index=None, key="upload.filter")
    if name is None:
        return
    column = reading.everyone[name]
    if is_number(column) and reading.distinct[name] > MOST_LEVELS:
        low, high = (
            place.number_input(label, value=None, format="%g", key=f"upload.filter.{label}.{name}")
            for place, label in zip(condition.columns(2), ("At least", "At most"), strict=True)
        )
        wanted = "..".join("" if end is None else f"{end:.15g}" for end in (low, high))
    else:
        levels = [*as_category(column).cat.categories, *([UNKNOWN] if column.isna().any() else [])]
        wanted = "|".join(condition.multiselect("Keep only", levels, key=f"upload.filter.levels.{name}"))
    button.button(
        "Filter",
        on_click=editor.change_entry,
        args=["keep", name, wanted],
        disabled=wanted in ("", ".."),
        width="stretch",
    )


def _show_external(editor: Editor, reading: Reading) -> None:
    external = reading.cohort.roles.external
    names = with_few_values(reading, MOST_SCANNERS)
    which, level = st.columns(2)
    if external:
        st.session_state.setdefault("upload.external", external.column)
    name = which.selectbox(
        "Column that marks external patients",
        names,
        index=None,
        key="upload.external",
        on_change=lambda: editor.change(external={}),
        placeholder=next((f"Perhaps {name}" for name in names if name in SPLIT), "None"),
        help="External patients take no part in development. They are kept for the Validation page.",
    )
    if name:
        with level:
            editor.choice(
                "external",
                external.level if external and external.column == name else None,
                list(as_category(reading.everyone[name]).cat.categories),
                lambda chosen: editor.change(external={name: chosen} if chosen else {}),
                label="External patients have",
                placeholder="Choose a level",
            )
