"""Controls for how each file is read, and how the files are joined."""

import re
from itertools import islice

import pandas as pd
import pyarrow as pa
import streamlit as st

from pages.components.text import plain
from pages.components.upload import draft, rows
from pages.components.upload.editor import Editor
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.files.delimited import ENCODINGS
from radiomics_core.files.formats import OpenFile
from radiomics_core.files.grid import Sheet, matches
from radiomics_core.reading.repeats import SeveralRows
from radiomics_core.reading.revise import without_file

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_WORDS = 4, 30, 12
_NOT_ASCII = r"[^\x00-\x7f]"


def show_files(editor: Editor) -> None:
    opened = {file.name: file for file in editor.opened}
    for file in editor.files:
        with st.container(border=True):
            row = st.container(
                horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
            )
            row.markdown(f"**{plain(file.name)}**")
            if len(editor.files) > 1:
                row.button(
                    "Remove",
                    f"upload.remove.{file.name}",
                    on_click=_remove,
                    args=[editor, file],
                    icon=":material/close:",
                )
            if file.name in opened:
                _show_file(editor, opened[file.name])
    if not editor.opened:
        return
    rows.show_grouping(editor)
    rows.show_controls(editor)
    for column, name in zip(st.columns(3), ("encoding", "decimal"), strict=False):
        with column:
            show_setting(editor, name)
    if len(editor.sheets) > 1:
        editor.widget(st.toggle, "keep_unmatched", editor.spec.keep_unmatched)
    if editor.spec.match or editor.spec.accept_matches:
        st.button(
            "Undo the accepted id matches", on_click=lambda: editor.change(match={}, accept_matches=False)
        )
    if editor.reading and (unmatched := editor.reading.joined.unmatched):
        st.markdown("**Ids that another file lacks**")
        lists = pd.DataFrame({label: pd.Series(ids) for label, ids in unmatched.items()})
        st.dataframe(lists, hide_index=True, placeholder="")


def show_setting(editor: Editor, name: str, about: str = "") -> None:
    if name == "repeated" and isinstance(editor.problem, SeveralRows):
        rows.show_question(editor, editor.problem)
        return
    if name != "encoding":
        editor.choice(name, getattr(editor.spec, name), about=about)
        return
    guessed = [file for file in editor.opened if file.encoding]
    labels = {code: f"{script} ({code})" for code, script in ENCODINGS.items()}
    guess = (
        f"Guessed: {labels.get(guessed[0].encoding or '', guessed[0].encoding)}" if guessed else "Automatic"
    )
    editor.choice(name, editor.spec.encoding, labels, about=about, placeholder=guess)
    for file in guessed:
        st.text(", ".join(islice(_special_words(file.sheets[0]), _PREVIEW_WORDS)))


def show_near_matches(editor: Editor, proposed: dict[str, str]) -> None:
    if not proposed:
        return
    pairs = pd.DataFrame(
        {"Id": list(proposed), "In another file": list(proposed.values()), "Same patient": True}
    )
    key = f"upload.matches.{hash(tuple(proposed))}"
    ticked = st.data_editor(
        pairs,
        hide_index=True,
        disabled=["Id", "In another file"],
        height=min(213, 38 + 35 * len(pairs)),
        key=key,
    )
    accepted = {name: proposed[name] for name in ticked["Id"][ticked["Same patient"]]}
    st.button(
        f"Accept {len(accepted):,} ticked {'match' if len(accepted) == 1 else 'matches'}",
        type="primary",
        disabled=not accepted,
        on_click=lambda: editor.change(match=editor.spec.match | accepted),
    )


def _remove(editor: Editor, file: SourceFile) -> None:
    draft.propose([other for other in editor.files if other != file], without_file(editor.spec, file.name))


def _show_file(editor: Editor, file: OpenFile) -> None:
    spec = editor.spec
    used = [sheet for sheet in editor.sheets if sheet.file == file.name] or file.sheets
    if len(file.titles) > 1:
        others = [name for name in spec.sheet if name not in file.chosen]
        editor.widget(
            st.multiselect,
            "sheet",
            tuple(sheet.title for sheet in used),
            lambda titles: editor.change(sheet=(*others, *(f"{file.name}/{title}" for title in titles))),
            about=file.name,
            options=file.titles,
            help="Sheets with the same columns are stacked. Others are joined by patient id.",
        )
    for sheet in used:
        if len(used) > 1:
            st.caption(f"Sheet {plain(sheet.title)}")
        _show_sheet(editor, sheet)


def _show_sheet(editor: Editor, sheet: Sheet) -> None:
    spec, label = editor.spec, sheet.label
    identity, header, direction = st.columns(3)
    with identity:
        editor.choice(
            "file_id",
            sheet.id,
            list(sheet.columns),
            lambda name: editor.change_entry("file_id", label, name),
            about=label,
            placeholder="None found",
        )
    with header:
        editor.widget(
            st.number_input,
            "header_row",
            int(spec.header_row[label]) if label in spec.header_row else None,
            lambda row: editor.change_entry("header_row", label, row and str(row)),
            about=label,
            min_value=1,
            step=1,
            placeholder="Automatic",
        )
    with direction:
        editor.choice(
            "patients_in",
            spec.patients_in.get(label),
            {"rows": "Rows", "columns": "Columns"},
            lambda way: editor.change_entry("patients_in", label, way),
            about=label,
        )
    shown = islice(sheet.columns.items(), _PREVIEW_COLUMNS)
    st.dataframe(
        pa.table({name: cells[:_PREVIEW_ROWS] for name, cells in shown}), hide_index=True, placeholder=""
    )


def _special_words(sheet: Sheet) -> dict[str, None]:
    """The names and cells that depend on the encoding."""
    cells = pa.concat_arrays([cells[:200] for cells in sheet.columns.values()])
    texts = [name for name in sheet.columns if re.search(_NOT_ASCII, name)]
    return dict.fromkeys(
        text[:40] for text in [*texts, *cells.filter(matches(cells, _NOT_ASCII)).to_pylist()]
    )
