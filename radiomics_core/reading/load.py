"""From files and a CohortSpec to a Cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices, distinct
from radiomics_core.cohort.cohort import Cohort, Outcome, Roles
from radiomics_core.cohort.levels import as_category, edit_levels, is_number, merged_levels, with_columns
from radiomics_core.cohort.spec import NONE, CohortSpec, SourceFile, Undecided
from radiomics_core.files.extractors import recognise
from radiomics_core.files.formats import OpenFile, Source, source_file
from radiomics_core.files.grid import Sheet
from radiomics_core.files.layout import unique_names
from radiomics_core.files.typed import read_frame
from radiomics_core.reading.checks import outlying_patients, separating_columns
from radiomics_core.reading.events import outcome_levels, without_unknowns
from radiomics_core.reading.filters import excluded, left_out, with_levels_recorded, without
from radiomics_core.reading.ids import ids_of, numbered, with_id
from radiomics_core.reading.join import Joined, join
from radiomics_core.reading.outcome import choose_outcome, event_by_time
from radiomics_core.reading.roles import assign_roles, choose_scanner
from radiomics_core.reading.stacking import data_sheets, stacked

ROW = "Row"  # the id of a table that has none
SYNTHETIC_ID = "SYNTHETIC-"  # the label is in the data, so that it survives a download


@dataclass(frozen=True)
class Reading:
    """A cohort, and what someone who checks it needs to see."""

    cohort: Cohort
    everyone: pd.DataFrame  # the cohort's table before filters and censoring
    joined: Joined  # before the user's edits
    status: Outcome | None  # the outcome as chosen, before any time limit
    reasons: dict[str, str]  # column -> why it is ignored or unassigned
    separating: list[str]
    outliers: dict[str, float]  # id -> the share of the patient's features that are far from everyone else's

    @cached_property
    def distinct(self) -> dict[str, int]:
        """How many different values each column of the files has."""
        return self.everyone[self.joined.table.columns].nunique().to_dict()


def load_cohort(files: Sequence[Source], spec: CohortSpec | None = None) -> Cohort:
    return read_cohort(files, spec or CohortSpec()).cohort


def read_cohort(files: Sequence[Source], spec: CohortSpec) -> Reading:
    return build_cohort(open_files(files, spec), spec)


def open_files(files: Sequence[Source], spec: CohortSpec) -> list[OpenFile | Sheet]:
    if not files:
        raise InputError("Give at least one file.")
    sources = [file if isinstance(file, pd.DataFrame) else source_file(file) for file in files]
    names = distinct([file.name if isinstance(file, SourceFile) else "Table" for file in sources])
    return [
        OpenFile(replace(file, name=name), spec) if isinstance(file, SourceFile) else read_frame(name, file)
        for name, file in zip(names, sources, strict=True)
    ]


def build_cohort(files: Sequence[OpenFile | Sheet], spec: CohortSpec) -> Reading:
    sheets = stacked(identified_sheets(files, spec))
    if len(sheets) == 1 and sheets[0].id is None:
        sheets = [numbered(sheets[0])]
    for sheet in sheets:
        if sheet.id is None:
            problem = f"Files are joined by patient id, and no column of {sheet.label} looks like one."
            raise Undecided("file_id", problem, "FILE=COLUMN")
    notes = [note for sheet in sheets for note in sheet.notes]
    joined = join(sheets, spec, notes)
    table = edit_levels(joined.table, spec, notes)
    barred = _extractor_settings(table, joined.id, notes)
    free = [name for name in table if name not in (joined.id, joined.patient) and name not in barred]
    status = outcome = choose_outcome(table, joined.table, free, spec, notes)
    leaving = left_out(table, spec.keep) | excluded(table, joined.id, joined.patient, spec.exclude)
    as_read: dict[str, pd.Series] = {}
    if status:
        as_read[status.column] = outcome_levels(table[status.column])
        table = with_columns(table, {status.column: without_unknowns(table[status.column], status)})
    if status and (spec.time or spec.by is not None):
        derived, censored = event_by_time(table, status, spec)
        name = unique_names([*table.columns, str(derived.name)])[-1]
        outcome, table = Outcome(column=name, positive=("yes",)), with_columns(table, {name: derived})
        barred |= dict.fromkeys(
            [status.column, *Choices(table.columns).several(spec.time)], "Defines the outcome"
        )
        leaving[f"Followed for less than {spec.by:g} with no event"] = censored
        notes.append(
            f"{name} is yes where {status} at a time of {spec.by:g} or less. Leaving out those censored earlier "
            f"({counted(censored.sum(), 'patient')}) overstates the event rate, and biases the result if they differ."
        )
    scanner = choose_scanner(joined.table, [joined.id, joined.patient, *as_read], spec, notes)
    fixed = Roles(id=joined.id, patient=joined.patient, outcome=outcome, scanner=scanner)
    synthetic = bool(table[joined.id].astype("str").str.startswith(SYNTHETIC_ID).all())
    homes = [list(sheet.columns) for sheet in sheets]
    roles, reasons = assign_roles(table, fixed, barred, homes, synthetic, spec, notes)
    categories = [roles.scanner, roles.external and roles.external.column]
    categories += [name for name in roles.clinical if not is_number(table[name])]
    table = with_columns(table, {name: as_category(table[name]) for name in categories if name})

    name = sheets[0].file + (f" and {counted(len(files) - 1, 'more file')}" if len(files) > 1 else "")
    merges = merged_levels(joined.table, spec)
    cohort = Cohort(table, roles, name, tuple(joined.exclusions), synthetic=synthetic, merged_levels=merges)
    cohort = without(cohort, leaving, status)
    everyone = table
    if status and status.negative is not None:
        everyone = with_columns(table, as_read)
        cohort = with_levels_recorded(cohort, everyone)
    separating, outliers = separating_columns(cohort), outlying_patients(cohort)
    if separating:
        notes.append(
            f"Nearly separates the outcome alone, so it may be known only afterwards: {listed(separating)}."
        )
    if outliers:
        notes.append(
            f"Features far from everyone else's, so check the scan and contour: {listed(outliers)}. "
            "A patient can be left out with a reason (--exclude)."
        )
    return Reading(
        replace(cohort, notes=tuple(notes)), everyone, joined, status, reasons, separating, outliers
    )


def identified_sheets(files: Sequence[OpenFile | Sheet], spec: CohortSpec) -> list[Sheet]:
    """The sheets that hold data, each with its id column."""
    _check_names(files, spec)
    groups = [[file] if isinstance(file, Sheet) else file.sheets for file in files]
    if spec.id == ROW and not any(Choices(sheet.columns).find(ROW) for group in groups for sheet in group):
        spec = spec.replace(id=NONE)
    first_guess = [[with_id(sheet, spec, set()) for sheet in group] for group in groups]
    sheets: list[Sheet] = []
    for file, group, guesses in zip(files, groups, first_guess, strict=True):
        if len(groups) > 1:
            known = {
                name for others in first_guess if others is not guesses for s in others for name in ids_of(s)
            }
            guesses[:] = [with_id(sheet, spec, known) for sheet in group]
        if isinstance(file, OpenFile) and len(file.titles) > 1 and not file.chosen:
            used = data_sheets(guesses)
            if unused := [title for title in file.titles if all(sheet.title != title for sheet in used)]:
                used[0] = used[0].noting(
                    f"the workbook's other sheets were not read: {listed(unused)} (--sheet)."
                )
            sheets += used
        else:
            sheets += guesses
    if not all(map(len, sheets)):
        raise InputError(f"{min(sheets, key=len).label} has no patients.")
    if spec.id not in (None, NONE):
        columns = Choices(name for sheet in sheets for name in sheet.columns)
        columns.several((spec.id or "").split(","))
    return sheets


def _check_names(files: Sequence[OpenFile | Sheet], spec: CohortSpec) -> None:
    """A misspelt file or sheet name must not pass for no choice at all."""
    opened = [file for file in files if isinstance(file, OpenFile)]
    labels = [file.name if isinstance(file, OpenFile) else file.file for file in files]
    labels += [f"{file.name}/{title}" for file in opened for title in file.titles]
    for name in (*spec.header_row, *spec.patients_in, *spec.file_id):
        if name not in labels:
            raise InputError(f"There is no file called '{name}'. There are: {listed(labels, 12)}.")
    for name in spec.sheet:
        if not any(name in file.chosen for file in opened):
            titles = listed((title for file in opened for title in file.titles), 12) or "none"
            raise InputError(f"There is no sheet called '{name}'. There are: {titles}.")


def _extractor_settings(table: pd.DataFrame, id_column: str, notes: list[str]) -> dict[str, str]:
    barred: dict[str, str] = {}
    for extractor, settings in recognise(table.columns).items():
        settings = [name for name in settings if name != id_column]
        barred |= dict.fromkeys(settings, f"Diagnostic or setting of {extractor}")
        aside = f"; its diagnostics and settings ({counted(len(settings), 'column')}) are not predictors"
        notes.append(f"The column names are those of {extractor}{aside if settings else ''}.")
    return barred
