"""The files and choices on show, what they were read as, and widgets that change the choices."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.components.upload import draft
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.spec import CohortSpec, SourceFile, Undecided
from radiomics_core.files.formats import OpenFile
from radiomics_core.files.grid import Sheet
from radiomics_core.reading.load import Reading, build_cohort, identified_sheets
from radiomics_core.reading.revise import with_outcome, without_columns, without_outcome

_CONTROLS = CohortSpec.controls()
_LAST = "upload.last"


@dataclass
class Editor:
    files: list[SourceFile]
    spec: CohortSpec
    asked: CohortSpec  # `spec` adds the guessed outcome to this, and drops columns that have gone
    opened: list[OpenFile] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    reading: Reading | None = None  # with a problem: the last good reading of these files
    problem: InputError | None = None

    def change(self, **changes: Any) -> None:
        draft.propose(self.files, self.spec.replace(**changes))

    def change_entry(self, name: str, key: str, value: str | None) -> None:
        """Sets, or with None removes, one entry of a setting that is a dictionary."""
        entries = {**getattr(self.spec, name), key: value}
        self.change(**{name: {key: value for key, value in entries.items() if value is not None}})

    def widget(
        self,
        draw: Callable[..., Any],
        name: str,
        value: Any,
        changed: Callable[[Any], None] | None = None,
        about: str = "",
        **options: Any,
    ) -> None:
        """A widget that always shows `value`. By default a change goes straight to the setting `name`."""
        key = f"upload.{name}.{about}"
        st.session_state[key] = list(value) if isinstance(value, tuple) else value

        def on_change() -> None:
            new = st.session_state[key]
            new = tuple(new) if isinstance(new, list) else new
            (changed or (lambda new: self.change(**{name: new})))(new)

        draw(**{"label": _CONTROLS[name].label, **options}, key=key, on_change=on_change)

    def choice(
        self,
        name: str,
        value: str | None,
        options: Iterable[str] | Mapping[str, str] | None = None,
        changed: Callable[[Any], None] | None = None,
        **more: Any,
    ) -> None:
        """A list to pick from, or to leave empty."""
        options = _CONTROLS[name].choices or () if options is None else options
        labels = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
        labels |= {value: value} if value and value not in labels else {}
        more.setdefault("placeholder", _CONTROLS[name].unset)
        self.widget(
            st.selectbox,
            name,
            value,
            changed,
            options=list(labels),
            format_func=labels.get,
            index=None,
            **more,
        )


def editor_for(files: list[SourceFile], spec: CohortSpec) -> Editor:
    """Reads the files, unless it has just done so."""
    last: Editor | None = st.session_state.get(_LAST)
    if last and last.files == files and spec in (last.asked, last.spec):
        return last
    editor = Editor(files, spec, asked=spec)
    try:
        with st.spinner("Reading the files"):
            editor.opened = [OpenFile(file, spec) for file in files]
            if last and set(files) & set(last.files):
                editor.spec = without_columns(spec, _columns(last.opened) - _columns(editor.opened))
            editor.sheets = identified_sheets(editor.opened, editor.spec)
            editor.reading = build_cohort(editor.opened, editor.spec)
            editor.spec = with_outcome(editor.spec, editor.reading.status)
    except InputError as problem:
        editor.problem = problem.with_traceback(None)
        if last and last.files == files:
            editor.reading = last.reading
            editor.opened, editor.sheets = editor.opened or last.opened, editor.sheets or last.sheets
        elif isinstance(problem, Undecided) and problem.setting in ("positive", "negative", "time"):
            # The controls that answer a question about the outcome need the table.
            with suppress(InputError):
                editor.reading = build_cohort(editor.opened, without_outcome(editor.spec))
    st.session_state[_LAST] = editor
    return editor


def _columns(files: list[OpenFile]) -> set[str]:
    return {name for file in files for sheet in file.sheets for name in sheet.columns}
