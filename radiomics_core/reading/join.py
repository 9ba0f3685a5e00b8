"""Joins tables by patient id, never by row order."""

from dataclasses import dataclass, field, replace

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices, distinct
from radiomics_core.cohort.cohort import Exclusion
from radiomics_core.cohort.levels import is_number
from radiomics_core.cohort.spec import NONE, CohortSpec, Undecided
from radiomics_core.files.grid import Sheet
from radiomics_core.files.limits import check_shape
from radiomics_core.reading.ids import near_matches, with_zeros
from radiomics_core.reading.lesions import (
    Rows,
    for_each_lesion,
    grouped,
    settle_repeated_ids,
    whole_records,
    with_row_ids,
)
from radiomics_core.reading.values import read_values


@dataclass
class Joined:
    table: pd.DataFrame
    id: str
    patient: str | None = None  # the column that says whose each row is, if some patient has several
    reason: str = ""  # why the rows are taken for those patients'
    exclusions: list[Exclusion] = field(default_factory=list)
    unmatched: dict[str, list[str]] = field(default_factory=dict)  # table -> its ids that another table lacks
    proposed: dict[str, str] = field(default_factory=dict)  # near matches that are not yet accepted


class NoCommonIds(Undecided):
    def __init__(self, problem: str, proposed: dict[str, str]) -> None:
        if proposed:
            pairs = listed((f"{stray} and {known}" for stray, known in proposed.items()), 3)
            super().__init__(
                "accept_matches", f"{problem} {len(proposed):,} nearly match: {pairs}.", "to join them"
            )
        else:
            super().__init__("file_id", problem, "FILE=COLUMN")
        self.proposed = proposed


def join(sheets: list[Sheet], spec: CohortSpec, notes: list[str]) -> Joined:
    columns = Choices(name for sheet in sheets for name in sheet.columns)
    if spec.patient not in (None, NONE):
        columns.one(spec.patient or "")
    if spec.spread:
        columns.several(spec.spread.split(","))
    joined = Joined(pd.DataFrame(), "")
    labels = distinct([sheet.label for sheet in sheets])
    tables = [_read(sheet, label, joined, spec, notes) for sheet, label in zip(sheets, labels, strict=True)]
    if len(tables) > 1:
        tables = _in_one_spelling(tables, joined, spec, notes)
    tables = [whole_records(rows, spec, notes) for rows in tables]
    ids_repeated = not all(rows.ids.is_unique for rows in tables)
    tables = with_row_ids([settle_repeated_ids(t, spec, len(tables) == 1, notes) for t in tables], spec)
    rows = (
        tables[0] if len(tables) == 1 else _by_id(for_each_lesion(tables, spec, notes), joined, spec, notes)
    )
    rows = grouped(rows, spec, ids_repeated, notes)
    joined.table, joined.id, joined.patient, joined.reason = rows.table, rows.id, rows.patient, rows.reason
    return joined


def _read(sheet: Sheet, label: str, joined: Joined, spec: CohortSpec, notes: list[str]) -> Rows:
    table, name = read_values(sheet, spec, notes), sheet.id or ""
    nameless = table[name].isna()
    if nameless.all():
        raise InputError(f"{name} is empty in {label}, so it cannot be the patient id.")
    if nameless.any():
        rows = tuple(f"row {number + 1}" for number in table.index[nameless])
        joined.exclusions.append(Exclusion(reason=f"No patient id in {label}", ids=rows))
        table = table[~nameless].reset_index(drop=True)
    return _respelt(Rows(label, table, name), spec.match, "took the spelling of an accepted match", notes)


def _in_one_spelling(tables: list[Rows], joined: Joined, spec: CohortSpec, notes: list[str]) -> list[Rows]:
    padded = with_zeros([rows.ids for rows in tables])
    known: dict[str, None] = {}
    respelt = []
    for rows in tables:
        rows = _respelt(rows, padded, "matched one to one with leading zeros, and took them", notes)
        own = dict.fromkeys(rows.ids.tolist() if known else ())
        near = near_matches((n for n in own if n not in known), (n for n in known if n not in own))
        if spec.accept_matches:
            rows = _respelt(rows, near, "took the spelling of an accepted match", notes)
        else:
            joined.proposed |= near
        known |= dict.fromkeys(rows.ids.tolist())
        respelt.append(rows)
    return respelt


def _respelt(rows: Rows, spellings: dict[str, str], how: str, notes: list[str]) -> Rows:
    ids = rows.ids.map(spellings).fillna(rows.ids).astype("str") if spellings else rows.ids
    if not (changed := (ids != rows.ids).sum()):
        return rows
    notes.append(f"{rows.label}: {counted(changed, 'id')} {how}.")
    return replace(rows, table=rows.table.assign(**{rows.id: ids}))


def _by_id(parts: list[Rows], joined: Joined, spec: CohortSpec, notes: list[str]) -> Rows:
    lead = next((rows for rows in parts if rows.patient), parts[0])
    parts = [lead, *(rows for rows in parts if rows is not lead)]
    tables = {rows.label: rows.table.set_index(rows.id, drop=rows is not lead) for rows in parts}
    known = dict.fromkeys(name for rows in parts for name in rows.ids.tolist())
    everyone = pd.Index(known, dtype="str")
    present = pd.DataFrame({label: everyone.isin(table.index) for label, table in tables.items()}, everyone)
    complete = present.all(axis=1)
    if not complete.any() and not spec.keep_unmatched:
        examples = "; ".join(f"{label} has {listed(table.index[:2])}" for label, table in tables.items())
        raise NoCommonIds(f"No patient id is in all the files: {examples}.", joined.proposed)
    joined.unmatched = {label: ids for label in tables if (ids := list(everyone[present[label] & ~complete]))}
    kept = everyone if spec.keep_unmatched else everyone[complete]
    check_shape("The joined table", len(kept), sum(table.shape[1] for table in tables.values()))
    table = _side_by_side(tables, kept, notes).assign(**{lead.id: kept}).reset_index(drop=True)
    unit = "row" if lead.patient else "patient"
    notes.append(f"Joined {listed(tables)} by patient id: {counted(complete.sum(), unit)} in all of them.")
    joined.proposed = {
        stray: name
        for stray, name in joined.proposed.items()
        if not complete.get(stray, False) and stray in known and not complete.get(name, False)
    }
    lacking = present[~complete]
    for pattern, group in lacking.groupby(list(tables), sort=False):
        reason = "Not in " + " or ".join(label for label, has in zip(tables, pattern, strict=True) if not has)
        if spec.keep_unmatched:
            notes.append(f"{reason}, and kept with those values missing: {counted(len(group), unit)}.")
        else:
            joined.exclusions.append(Exclusion(reason=reason, ids=tuple(group.index)))
    if len(lacking):
        notes.append(
            "Unmatched ids: " + ", ".join(f"{len(v):,} in {k}" for k, v in joined.unmatched.items()) + "."
        )
    if joined.proposed:
        notes.append(
            f"Near matches of ids that wait to be accepted: {len(joined.proposed):,} (--accept-matches)."
        )
    return replace(lead, label="The joined table", table=table)


def _side_by_side(tables: dict[str, pd.DataFrame], ids: pd.Index, notes: list[str]) -> pd.DataFrame:
    """A column in two tables is one column if they agree, and otherwise two. A blank agrees with anything."""
    first, *others = (table.reindex(ids) for table in tables.values())
    for label, table in zip(list(tables)[1:], others, strict=True):
        renamed = {}
        for name in first.columns.intersection(table.columns):
            ours, theirs = first[name], table[name]
            both = ours.notna() & theirs.notna()
            if theirs.isna().all():
                continue
            if ours.isna().all():
                first[name] = theirs
            elif is_number(ours) == is_number(theirs) and ours[both].tolist() == theirs[both].tolist():
                if (ours.isna() & theirs.notna()).any():
                    first[name] = (
                        ours.fillna(theirs)
                        if is_number(ours)
                        else ours.astype("str").fillna(theirs.astype("str"))
                    )
            else:
                renamed[name] = f"{name} ({label})"
        if renamed:
            notes.append(
                f"{label} has other values for {listed(renamed)}; its columns have the file's name added."
            )
        table = table.rename(columns=renamed)
        first = pd.concat([first, table.drop(columns=first.columns, errors="ignore")], axis=1)
    return first
