"""Controls for what each column is."""

import pandas as pd
import streamlit as st

from pages.components import session
from pages.components.text import plain
from pages.components.upload.editor import Editor
from radiomics_core.cohort.cohort import CLINICAL, IGNORED, RADIOMIC, UNASSIGNED, Outcome
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.levels import is_number
from radiomics_core.cohort.spec import NONE, Undecided
from radiomics_core.reading.events import outcome_levels
from radiomics_core.reading.load import Reading
from radiomics_core.reading.outcome import GUESS, MOST_LEVELS
from radiomics_core.reading.roles import MOST_SCANNERS


def with_few_values(reading: Reading, most: int) -> list[str]:
    counts = reading.distinct
    names = [
        name
        for name in counts
        if 0 < counts[name] <= most and name not in (reading.joined.id, reading.joined.patient)
    ]
    return sorted(names, key=lambda name: feature_family(name) is not None)


def show_main_roles(editor: Editor, reading: Reading) -> None:
    spec, roles, table = editor.spec, reading.cohort.roles, reading.everyone
    status = reading.status
    outcome = spec.outcome if spec.outcome in reading.distinct else status.column if status else None
    numbers = [name for name in reading.distinct if is_number(table[name])]
    first, second, third, fourth = *st.columns(2), *st.columns(2)
    with first:
        editor.choice(
            "outcome",
            outcome,
            with_few_values(reading, MOST_LEVELS),
            lambda name: editor.change(outcome=name or NONE, positive=None, negative=None, time=(), by=None),
            placeholder="No outcome",
            help="The column to predict.",
        )
    with second:
        levels = list(outcome_levels(table[outcome]).cat.categories) if outcome else []
        proposed = status.positive if status and status.column == outcome else ()
        positive = tuple(
            level for level in (proposed if spec.positive is None else spec.positive) if level in levels
        )
        editor.widget(
            st.multiselect,
            "positive",
            positive,
            lambda chosen: editor.change(
                outcome=outcome,
                positive=chosen,
                negative=tuple(level for level in spec.negative or () if level not in chosen) or None,
            ),
            options=levels,
            select_all=False,
            disabled=not outcome,
            placeholder="Choose levels",
            help="The levels of the outcome that count as the event.",
        )
    rest = [level for level in levels if level not in positive]
    negative = _no_event(editor, status, outcome, rest)
    if positive and (len(rest) > 1 or negative != rest):
        with second:
            editor.widget(
                st.multiselect,
                "negative",
                tuple(negative),
                options=rest,
                select_all=False,
                placeholder="Choose levels",
                help="Patients with a level that is in neither list are left out.",
            )
    with third:
        editor.choice(
            "scanner",
            roles.scanner,
            [name for name in with_few_values(reading, MOST_SCANNERS) if name != outcome],
            lambda name: editor.change(scanner=name or NONE),
            placeholder="No scanner column",
            help="Features are harmonised between the levels of this column: scanners, protocols or centres.",
        )
    with fourth:
        editor.choice(
            "volume",
            roles.volume,
            numbers,
            lambda name: editor.change(volume=name or NONE),
            placeholder="No volume column",
            help="Radiomics has to beat the tumour volume alone.",
        )
    if positive:
        sentence = (
            f"Event: {outcome} is {' or '.join(positive)}. No event: {', '.join(negative) or 'no level'}."
        )
        if neither := [level for level in rest if level not in negative]:
            sentence += f" Left out: {', '.join(neither)}."
        stored = session.current_cohort()
        guessed = stored and not editor.problem and any(GUESS in note for note in stored.notes)
        st.caption(plain(f"Guessed from the names; please check. {sentence}" if guessed else sentence))

    def set_clinical(names: tuple[str, ...]) -> None:
        # A feature that was made clinical by mistake becomes a feature again.
        dropped = {
            name: RADIOMIC if feature_family(name) and is_number(table[name]) else IGNORED
            for name in set(roles.clinical) - set(names)
        }
        editor.change(
            role=spec.role | dropped | {name: CLINICAL for name in names if name not in roles.clinical}
        )

    free = [*roles.clinical, *roles.unassigned, *roles.ignored, *roles.radiomic]
    editor.widget(
        st.multiselect,
        "clinical",
        roles.clinical,
        set_clinical,
        options=free,
        placeholder="None",
        select_all=False,
    )
    fold = st.expander("Count only events up to a given time", key="upload.fold.time", on_change="rerun")
    if fold.open:
        times, limit = fold.columns([3, 1])
        with times:
            editor.widget(
                st.multiselect,
                "time",
                spec.time,
                lambda names: editor.change(time=names, by=spec.by if names else None),
                options=numbers,
                help="Time to the event or to the last contact: one column, or one for each.",
            )
        with limit:
            editor.widget(
                st.number_input, "by", spec.by, step=1.0, format="%g", placeholder="In the same unit"
            )


def _no_event(editor: Editor, status: Outcome | None, outcome: str | None, rest: list[str]) -> list[str]:
    chosen = editor.spec.negative
    if chosen is None:
        asked = isinstance(editor.problem, Undecided) and editor.problem.setting == "negative"
        chosen = status.negative if status and status.column == outcome and not asked else ()
    return [level for level in rest if chosen is None or level in chosen]


def show_all_columns(editor: Editor, reading: Reading) -> None:
    spec, roles, table = editor.spec, reading.cohort.roles, reading.cohort.table
    groups = {
        UNASSIGNED: roles.unassigned,
        CLINICAL: roles.clinical,
        IGNORED: roles.ignored,
        RADIOMIC: roles.radiomic,
    }
    missing = table.isna().sum()
    rows = [
        {
            "Column": name,
            "Role": role,
            "Category": not is_number(table[name]),
            "Missing": missing[name],
            "Family, or why it is not used": reading.reasons.get(name) or feature_family(name) or "",
        }
        for role, names in groups.items()
        for name in names
    ]
    key = f"upload.roles.{reading.cohort.digest}.{bool(editor.problem)}"

    def apply_edits() -> None:
        role, categorical = dict(spec.role), dict.fromkeys(spec.categorical)
        for index, edit in st.session_state[key]["edited_rows"].items():
            name = rows[index]["Column"]
            if edit.get("Role"):
                role[name] = edit["Role"]
            if edit.get("Category"):
                categorical[name] = None
            elif "Category" in edit:
                categorical.pop(name, None)
        editor.change(role=role, categorical=tuple(categorical))

    st.caption("Double-click a role to change it. Tick Category where numbers are codes and not amounts.")
    st.data_editor(
        pd.DataFrame(rows),
        hide_index=True,
        key=key,
        on_change=apply_edits,
        disabled=["Column", "Missing", "Family, or why it is not used"],
        column_config={"Role": st.column_config.SelectboxColumn(options=list(groups), required=True)},
    )
    only, never = st.columns(2)
    with only:
        _patterns(editor, "radiomic", "Only these are radiomic features", "Patterns such as original_*", None)
    with never:
        _patterns(editor, "ignore", "Ignore these columns", "Patterns such as wavelet*", ())


def _patterns(editor: Editor, name: str, label: str, example: str, unset: tuple[()] | None) -> None:
    chosen = getattr(editor.spec, name) or ()
    editor.widget(
        st.multiselect,
        name,
        chosen,
        lambda patterns: editor.change(**{name: patterns or unset}),
        label=label,
        options=chosen,
        accept_new_options=True,
        placeholder=example,
    )
