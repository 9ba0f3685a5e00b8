"""Controls for a patient's several rows: lesions, sequences or visits."""

import streamlit as st

from pages.components.text import plain
from pages.components.upload.editor import Editor
from radiomics_core.base.phrases import counted
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.reading.repeats import SeveralRows

_WAYS = dict(CohortSpec.controls()["repeated"].choices or {})
_LESIONS, _SPREAD = "lesions", "spread:"


def show_question(editor: Editor, problem: SeveralRows) -> None:
    """All the answers in one list, although they belong to three settings."""

    def answered(answer: str | None) -> None:
        if answer == _LESIONS:
            editor.change(patient=problem.column, repeated=None)
        elif answer and answer.startswith(_SPREAD):
            editor.change(spread=",".join(filter(None, [editor.spec.spread, answer.removeprefix(_SPREAD)])))
        else:
            editor.change(repeated=answer)

    answers = {_SPREAD + name: f"Give each {name} its own columns" for name in problem.spreadable}
    answers |= {_LESIONS: "They are lesions: analyse each, and keep a patient's together"} | _WAYS
    editor.choice("repeated", None, answers, answered, about="question")


def show_grouping(editor: Editor) -> None:
    """Nothing, unless some patient has several rows."""
    joined = editor.reading.joined if editor.reading and not editor.problem else None
    if joined and joined.patient:
        patients = counted(joined.table[joined.patient].nunique(), "patient")
        st.info(
            f"{len(joined.table):,} rows are from {patients}: {plain(joined.reason)}. "
            "A patient's rows stay together in every analysis.",
            icon=":material/group_work:",
        )


def show_controls(editor: Editor) -> None:
    spec = editor.spec
    names = {name: name for sheet in editor.sheets for name in sheet.columns if not feature_family(name)}
    whose, how, spread = st.columns(3)
    with whose:
        editor.choice(
            "patient",
            spec.patient,
            {NONE: "Nobody: the rows are unrelated"} | names,
            lambda name: editor.change(patient=name, repeated=None),
            help="The column that says whose each row is. Choose the id if a suffix of it names the lesion.",
            placeholder="Automatic",
        )
    with how:
        editor.choice(
            "repeated",
            spec.repeated,
            changed=lambda way: editor.change(
                repeated=way, patient=None if way == "separate" else spec.patient
            ),
        )
    with spread:
        editor.choice(
            "spread",
            spec.spread,
            names,
            help="The column that names each row's sequence, region or time point.",
            placeholder="Nothing",
        )
