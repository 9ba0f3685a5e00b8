"""Tables with a row for each lesion: their ids, their patients, and how they meet tables of patients."""

from dataclasses import dataclass, replace
from itertools import permutations

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.levels import as_category, with_columns
from radiomics_core.cohort.spec import NONE, CohortSpec, Undecided
from radiomics_core.files.layout import unique_names
from radiomics_core.reading import patients
from radiomics_core.reading.ids import unpadded
from radiomics_core.reading.likeness import Evidence
from radiomics_core.reading.patients import LESION, Grouping, Prior
from radiomics_core.reading.repeats import (
    MERGING,
    SeveralRows,
    as_strangers,
    numbered_apart,
    one_row_each,
    without_copies,
)
from radiomics_core.reading.reshape import as_one_record, naming_columns, spread

DERIVED_PATIENT = "same_patient"


@dataclass(frozen=True)
class Rows:
    label: str
    table: pd.DataFrame
    id: str
    patient: str | None = None  # the column that says whose each row is
    reason: str = ""  # why the rows are taken for those patients'

    @property
    def ids(self) -> pd.Series:
        return self.table[self.id]

    def named(self, spec: CohortSpec) -> str | None:
        """The user's patient column, if it is here."""
        return None if spec.patient in (None, NONE) else Choices(self.table.columns).find(spec.patient or "")


def _unrelated(spec: CohortSpec) -> bool:
    if spec.patient is None:
        return spec.repeated == "separate"
    return spec.patient == NONE and spec.repeated not in MERGING


def _spread_columns(table: pd.DataFrame, spec: CohortSpec) -> list[str]:
    columns, parts = Choices(table.columns), (spec.spread or "").split(",")
    return columns.several(parts) if columns.find(spec.spread or "") or columns.find(parts[0]) else []


def whole_records(rows: Rows, spec: CohortSpec, notes: list[str]) -> Rows:
    """Makes one row of those that copy or complete each other, which loses nothing."""
    if rows.ids.is_unique:
        return rows
    key, label = rows.id, rows.label
    table = without_copies(rows.table, key, label, notes)
    if by := _spread_columns(table, spec):
        table = spread(table, key, by, label, notes)
    elif not table[key].is_unique and spec.repeated != "separate":
        table = as_one_record(table, key, label, notes)
    return replace(rows, table=table)


def settle_repeated_ids(rows: Rows, spec: CohortSpec, alone: bool, notes: list[str]) -> Rows:
    """Afterwards the ids repeat only if the user says that the rows are lesions."""
    if rows.ids.is_unique:
        return rows
    table, key, label = rows.table, rows.id, rows.label
    if spec.repeated in MERGING and rows.named(spec) in (None, key):
        table = one_row_each(table, key, label, spec, notes)
    elif _unrelated(spec) and not alone:
        problem = (
            f"Different patients share an id in {label}, so it cannot be joined. Give each their own id."
        )
        raise Undecided("repeated", problem, "largest, first or mean")
    elif _unrelated(spec):
        table = as_strangers(table, key, label, notes)
    elif spec.patient is None:
        raise SeveralRows(table, key, label)
    return replace(rows, table=table)


def with_row_ids(tables: list[Rows], spec: CohortSpec) -> list[Rows]:
    """Gives each lesion an id from its patient's and its own name, so that two tables of lesions can be joined."""
    repeating = [rows for rows in tables if not rows.ids.is_unique]
    if not repeating:
        return tables
    keys = {rows.label: rows.named(spec) or rows.id for rows in repeating}
    each = [naming_columns(rows.table, [keys[rows.label]]) for rows in repeating]
    shared = [name for name in each[0] if all(Choices(names).find(name) for names in each)]
    naming = next((n for n in shared if n in LESION or n == repeating[0].id), None)
    if len(repeating) > 1 and not (naming := naming or next(iter(shared), None)):
        raise InputError(
            f"{listed(keys)} each have several rows for a patient, and no column in common that says which "
            "lesion a row is. Add one, or make one row of each patient's (--repeated)."
        )

    def identified(rows: Rows) -> Rows:
        whose = patients.by_column(rows.table, keys[rows.label], rows.id)
        ids = whose.patients
        if naming:
            lesion = as_category(rows.table[Choices(rows.table.columns).one(naming)])
            ids = ids + " (" + lesion.astype("str") + ")"
        rows = _with_patients(rows, whose)
        return replace(rows, table=with_columns(rows.table, {rows.id: numbered_apart(ids)}))

    return [identified(rows) if rows.label in keys else rows for rows in tables]


def for_each_lesion(tables: list[Rows], spec: CohortSpec, notes: list[str]) -> list[Rows]:
    """Where one table's ids are the patients of another's lesions, its rows are repeated for each lesion."""
    done: dict[str, Rows] = {}
    for lesions, other in permutations(sorted(tables, key=lambda rows: -len(rows.ids)), 2):
        if other.patient or other.label in done or not (whose := _owners(lesions, other, spec)):
            continue
        done.setdefault(lesions.label, lesions if lesions.patient else _with_patients(lesions, whose))
        keys, own = _keys(whose.patients, other.ids)
        found = pd.Index(own).get_indexer(keys)
        shared = other.table.iloc[found[found >= 0]].assign(**{other.id: lesions.ids[found >= 0].array})
        # Patient 7, who has no lesion, is not lesion 7.
        apart = other.ids.mask(other.ids.isin(lesions.ids), other.ids + " (patient)")
        table = pd.concat(
            [shared, other.table.assign(**{other.id: apart})[~own.isin(keys)]], ignore_index=True
        )
        done[other.label] = replace(other, table=table)
        notes.append(f"Each row of {other.label} goes with all of that patient's rows in {lesions.label}.")
    return [done.get(rows.label, rows) for rows in tables]


def _keys(whose: pd.Series, ids: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Without leading zeros, if that makes no two patients one."""
    loose = whose.map(unpadded), ids.map(unpadded)
    return loose if loose[1].is_unique and loose[0].nunique() == whose.nunique() else (whose, ids)


def _owners(lesions: Rows, other: Rows, spec: CohortSpec) -> Grouping | None:
    def overlap(whose: pd.Series) -> float:
        ours, theirs = (set(keys.tolist()) for keys in _keys(whose, other.ids))
        return len(ours & theirs) / len(ours | theirs)

    def least_overlap(whose: Grouping) -> float:
        """A guess needs much, since any column of small whole numbers overlaps with ids that count from 1."""
        namesake = Choices(other.table.columns).find(whose.column or "")
        if namesake:
            return 0 if namesake == other.id else 1  # the other table has lesions too
        if whose.prior == Prior.NAMED:
            return 0
        return 0.5 if whose.small else 1

    by_id = overlap(lesions.ids)
    column = lesions.patient or lesions.named(spec)
    if column and column != lesions.id:
        possible = [patients.by_column(lesions.table, column, lesions.id)]
    elif by_id < 0.9:
        possible = patients.candidates(Evidence(lesions.table, lesions.id), lesions.id)
        namesake = Choices(lesions.table.columns).find(other.id)
        if namesake and namesake != lesions.id and lesions.table[namesake].dropna().duplicated().any():
            possible.append(patients.by_column(lesions.table, namesake, lesions.id))
    else:
        return None
    fitting = [whose for whose in possible if overlap(whose.patients) > max(least_overlap(whose), by_id)]
    return max(fitting, key=lambda whose: overlap(whose.patients), default=None)


def _with_patients(rows: Rows, whose: Grouping) -> Rows:
    name = whose.column
    if not name or name == rows.id or rows.table[name].isna().any():
        name = (
            DERIVED_PATIENT
            if DERIVED_PATIENT in (name, rows.patient)
            else unique_names([*rows.table, DERIVED_PATIENT])[-1]
        )
    table = with_columns(rows.table, {name: whose.patients})
    return replace(rows, table=table, patient=name, reason=whose.reason)


def grouped(rows: Rows, spec: CohortSpec, ids_repeated: bool, notes: list[str]) -> Rows:
    """The joined table with its patients recognised, and made one row each if the user asks for that.

    Where ids repeated, the choices were about those, and reach no further unless a patient column is named.
    """
    named = None if ids_repeated and rows.named(spec) == rows.id else rows.named(spec)
    by = _spread_columns(rows.table, spec)
    merging = spec.repeated in MERGING and bool(named or not ids_repeated)
    whose = None
    if by or merging or not (spec.patient == NONE or _unrelated(spec)):
        whose = patients.recognise(rows.table, rows.id, rows.patient or named, notes)
    if whose and whose.column and whose.column == rows.patient:
        whose = replace(whose, reason=rows.reason)
    if whose and (by or merging):
        notes.append(f"{rows.id} now names the patient, not the row: {whose.reason}.")
        table = rows.table.drop(columns=list({whose.column, rows.patient} & set(rows.table)))
        rows, whose = Rows(rows.label, with_columns(table, {rows.id: whose.patients}), rows.id), None
    if by:
        rows = replace(rows, table=spread(rows.table, rows.id, by, rows.label, notes))
    if rows.ids.is_unique:
        rows = _with_patients(rows, whose) if whose else replace(rows, patient=None)
    elif merging:
        rows = replace(rows, table=one_row_each(rows.table, rows.id, rows.label, spec, notes))
    else:
        rows = with_row_ids([rows], spec)[0]
    if rows.patient:
        notes.append(
            f"{counted(len(rows.ids), 'row')} are from {counted(rows.table[rows.patient].nunique(), 'patient')}: "
            f"{rows.reason}. A patient's rows stay together in every split, fold, bootstrap and shuffle (--patient)."
        )
    return rows
