"""Joins tables by patient id, never by row order."""

from dataclasses import dataclass, field

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import distinct
from radiomics_core.cohort.cohort import Exclusion
from radiomics_core.cohort.levels import is_number
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.files.grid import Sheet
from radiomics_core.files.limits import check_shape
from radiomics_core.reading.ids import near_matches
from radiomics_core.reading.repeats import one_row_each
from radiomics_core.reading.values import read_values


@dataclass
class Joined:
    table: pd.DataFrame
    id: str
    patient: str | None = None  # the column that says whose each row is, if some patient has several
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
    joined = Joined(pd.DataFrame(), sheets[0].id or "")
    tables: dict[str, pd.DataFrame] = {}
    known: dict[str, None] = {}
    for sheet, label in zip(sheets, distinct([sheet.label for sheet in sheets]), strict=True):
        table, name = read_values(sheet, spec, notes), sheet.id or ""
        nameless = table[name].isna()
        if nameless.all():
            raise InputError(f"{name} is empty in {label}, so it cannot be the patient id.")
        if nameless.any():
            rows = tuple(f"row {number + 1}" for number in table.index[nameless])
            joined.exclusions.append(Exclusion(reason=f"No patient id in {label}", ids=rows))
            table = table[~nameless]
        table[name] = _matched(table[name], known, label, joined, spec, notes)
        if spec.repeated == "separate" and len(sheets) > 1 and not table[name].is_unique:
            problem = (
                f"Different patients share an id in {label}, so it cannot be joined. Give each their own id."
            )
            raise Undecided("repeated", problem, "largest, first or mean")
        table = one_row_each(table, name, label, spec, notes)
        known |= dict.fromkeys(table[name].tolist())
        tables[label] = table.set_index(name, drop=bool(tables))
    if len(tables) == 1:
        joined.table = next(iter(tables.values())).reset_index(drop=True)
        return joined

    everyone = pd.Index(known, dtype="str")
    present = pd.DataFrame({label: everyone.isin(table.index) for label, table in tables.items()}, everyone)
    complete = present.all(axis=1)
    if not complete.any() and not spec.keep_unmatched:
        examples = "; ".join(f"{label} has {listed(table.index[:2])}" for label, table in tables.items())
        raise NoCommonIds(f"No patient id is in all the files: {examples}.", joined.proposed)
    joined.unmatched = {label: ids for label in tables if (ids := list(everyone[present[label] & ~complete]))}
    kept = everyone if spec.keep_unmatched else everyone[complete]
    check_shape("The joined table", len(kept), sum(table.shape[1] for table in tables.values()))
    joined.table = _side_by_side(tables, kept, notes).assign(**{joined.id: kept}).reset_index(drop=True)
    notes.append(
        f"Joined {listed(tables)} by patient id: {counted(complete.sum(), 'patient')} in all of them."
    )
    lacking = present[~complete]
    for pattern, group in lacking.groupby(list(tables), sort=False):
        reason = "Not in " + " or ".join(label for label, has in zip(tables, pattern, strict=True) if not has)
        if spec.keep_unmatched:
            notes.append(f"{reason}, and kept with those values missing: {counted(len(group), 'patient')}.")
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
    return joined


def _matched(
    ids: pd.Series, known: dict[str, None], label: str, joined: Joined, spec: CohortSpec, notes: list[str]
) -> pd.Series:
    renamed = ids.map(spec.match).fillna(ids).astype("str") if spec.match else ids
    own = dict.fromkeys(renamed.tolist() if known else ())
    near = near_matches(
        (name for name in own if name not in known), (name for name in known if name not in own)
    )
    if spec.accept_matches and near:
        renamed = renamed.map(near).fillna(renamed).astype("str")
    else:
        joined.proposed |= near
    if changed := (renamed != ids).sum():
        notes.append(f"{label}: {counted(changed, 'id')} took the spelling of an accepted match.")
    return renamed


def _side_by_side(tables: dict[str, pd.DataFrame], ids: pd.Index, notes: list[str]) -> pd.DataFrame:
    """A column in two tables is one column if they agree, and otherwise two."""
    first, *others = (table.reindex(ids) for table in tables.values())
    for label, table in zip(list(tables)[1:], others, strict=True):
        renamed = {}
        for name in first.columns.intersection(table.columns):
            ours, theirs = first[name], table[name]
            both = ours.notna() & theirs.notna()
            if is_number(ours) == is_number(theirs) and ours[both].tolist() == theirs[both].tolist():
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
