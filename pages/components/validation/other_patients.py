"""The patients that a model is applied to, and how their columns match its variables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from pages.components import session
from pages.components.text import plain
from radiomics_core.base.phrases import listed
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile, Undecided
from radiomics_core.pipeline.frozen.matching import find_columns, missing_columns
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.reading import read_for
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.reading.events import defined, non_events, outcome_levels, without_unknowns
from radiomics_core.workspace.entries import CohortEntry

_FILE = "file"
_MOST_OUTCOME_LEVELS = 10


class Source(Settings):
    cohort_id: str | None = None


def choose_patients(models: Sequence[RiskModel], purpose: str, needs_outcome: bool) -> Cohort | None:
    """An upload is stored at once, beside the open cohort, so that a reload or a page switch keeps it."""
    space, current, key = session.workspace(), session.current_cohort(), f"{purpose}.source"
    options = {_FILE: "A new file"} | {entry.id: entry.name for entry in space.entries(CohortEntry)}
    default = session.remembered(key, Source()).cohort_id
    if current and (current_id := session.current_cohort_id()):
        marked = current.roles.external and needs_outcome
        options[current_id] = "The open cohort's external patients" if marked else "The open cohort"
        default = default or (current_id if marked else None)
    uploads = st.session_state.get(f"{key}.uploads", 0)
    chosen = st.selectbox(
        "Patients",
        options,
        list(options).index(default if default in options else _FILE),
        options.__getitem__,
        f"{key}.{session.current_cohort_id()}.{uploads}",
        help="To hold back part of the open cohort, mark its external patients on the Upload page.",
    )
    if chosen != _FILE:
        session.remember(key, Source(cohort_id=chosen))
        return space.cohort(chosen)
    if uploaded := st.file_uploader(
        "Their table", accept_multiple_files=True, max_upload_size=200, key=f"{key}.file.{uploads}"
    ):
        files = [SourceFile(file.name, file.getvalue()) for file in uploaded]
        try:
            cohort, spec = _read(models, files, needs_outcome)
        except Undecided as question:
            st.warning(
                plain(
                    f"{question.problem} Open the file on the Upload page to settle that, then choose it here."
                )
            )
            return None
        session.remember(
            key, Source(cohort_id=space.cohort_from(files) or space.save_cohort(cohort, files, spec))
        )
        st.session_state[f"{key}.uploads"] = uploads + 1
        st.rerun()
    return None


def _read(
    models: Sequence[RiskModel], files: list[SourceFile], needs_outcome: bool
) -> tuple[Cohort, CohortSpec]:
    """A question about the outcome's levels is put afterwards, beside the outcome."""
    if needs_outcome:
        with suppress(Undecided):
            return read_for(models, files, CohortSpec())
    return read_for(models, files, CohortSpec(outcome=NONE))


def with_chosen_outcome(cohort: Cohort, models: Sequence[RiskModel], key: str) -> Cohort | None:
    table, outcome = cohort.table, cohort.roles.outcome
    outcome = outcome or next((m.outcome for m in models if m.outcome and m.outcome.column in table), None)
    others = table.drop(columns=[cohort.roles.id, *cohort.roles.radiomic])
    columns = [name for name, count in others.nunique().items() if 2 <= count <= _MOST_OUTCOME_LEVELS]
    left, right = st.columns(2)
    start = columns.index(outcome.column) if outcome and outcome.column in columns else None
    column = left.selectbox("Outcome", columns, start, key=f"{key}.outcome")
    if column is None:
        return None
    levels = outcome_levels(table[column])
    known = (
        [level for level in outcome.positive if level in levels.cat.categories]
        if outcome and outcome.column == column
        else []
    )
    positive = right.multiselect(
        "Levels that count as the event", levels.cat.categories, known, key=f"{key}.{column}.event"
    )
    if not positive:
        return None
    rest = [level for level in levels.cat.categories if level not in positive]
    negative = (
        rest
        if outcome and outcome is cohort.roles.outcome and positive == known
        else _no_event(levels, positive)
    )
    if len(rest) > 1 or negative != rest:
        negative = right.multiselect(
            "Levels that count as no event",
            rest,
            negative,
            key=f"{key}.{column}.{rest}.no event",
            help="Patients with a level that is in neither list are left out.",
        )
        if not negative:
            return None
    chosen = defined(levels, positive, tuple(negative))
    if chosen.negative is None and str(chosen) == str(cohort.roles.outcome):
        return cohort
    return replace(
        cohort,
        table=table.assign(**{column: without_unknowns(levels, chosen)}),
        roles=cohort.roles.model_copy(update={"outcome": chosen}),
    )


def _no_event(levels: pd.Series, positive: list[str]) -> list[str]:
    try:
        return non_events(levels, positive)
    except Undecided:
        return []


def choose_columns(models: Sequence[RiskModel], cohort: Cohort, key: str) -> Matching | None:
    """Asks for whatever cannot be matched by name. None until all is matched."""
    table, before = cohort.table, session.remembered(key, Matching())
    missing = list(dict.fromkeys(name for model in models for name in missing_columns(model, table, {})))
    columns: dict[str, str] = {}
    if missing:
        st.info(
            plain(f"The table has no column called {listed(missing)}. Choose the column that holds each.")
        )
    places, names = st.columns(3), list(table.columns)
    for position, name in enumerate(missing):
        start = names.index(before.column[name]) if before.column.get(name) in names else None
        if column := places[position % 3].selectbox(plain(name), names, start, key=f"{key}.column.{name}"):
            columns[name] = column
    scanner_name = None
    needing = [m for m in models if m.scanner_column and not find_columns([m.scanner_column], table, {})]
    if needing and not cohort.roles.scanner:
        known = list(dict.fromkeys([*needing[0].scanners, *filter(None, [before.scanner_name])]))
        scanner_name = st.selectbox(
            "The table names no scanner. Which one were these patients scanned on?",
            known,
            known.index(before.scanner_name) if before.scanner_name else None,
            key=f"{key}.scanner",
            placeholder="Choose one, or type the name of a new one",
            accept_new_options=True,
        )
        if scanner_name is None:
            return None
    matching = Matching(column=columns, scanner_name=scanner_name)
    session.remember(key, matching)
    return matching if len(columns) == len(missing) else None
