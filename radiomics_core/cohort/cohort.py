"""The Cohort: a tidy table, what each column is for, and who was left out."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.base.records import Record
from radiomics_core.cohort.digest import digest_of

UNKNOWN = "unknown"
CLINICAL, RADIOMIC, IGNORED, UNASSIGNED = ROLES = "clinical", "radiomic", "ignored", "unassigned"


class Outcome(Record):
    """A binary outcome: the event is that `column` holds one of the `positive` levels."""

    kind: ClassVar[str] = "binary"

    column: str
    positive: tuple[str, ...]
    # The levels that are no event, if the files had further ones. Those are missing values in the table.
    negative: tuple[str, ...] | None = None

    def events(self, table: pd.DataFrame) -> Floats:
        """1 for an event, 0 for none, NaN where the outcome is missing."""
        values = table[self.column]
        return np.where(values.isna(), np.nan, values.isin(self.positive))

    def __str__(self) -> str:
        return f"{self.column} is {' or '.join(self.positive)}"


class External(Record):
    """Patients whose `column` holds `level` take no part in development."""

    column: str
    level: str


class Roles(Record):
    """`volume` names a numeric column, which may also be radiomic or clinical.

    `id` names each row. Where a patient can have several rows, the text column `patient` says whose each is.
    """

    id: str
    patient: str | None = None
    outcome: Outcome | None = None
    scanner: str | None = None
    volume: str | None = None
    external: External | None = None
    clinical: tuple[str, ...] = ()
    radiomic: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    unassigned: tuple[str, ...] = ()  # unused until the user decides

    def by_column(self) -> dict[str, str]:
        """The role of each column that is, or could be, a predictor."""
        return {name: role for role in ROLES for name in getattr(self, role)}


class Exclusion(Record):
    """`reason` names no patient, so that it can be shared."""

    reason: str
    ids: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cohort:
    """One row per patient, in input order.

    The id column is text. Radiomic, volume and numeric clinical columns are float64. The outcome, scanner,
    external and categorical clinical columns are categoricals of text, with the reference level first.
    Patients with no outcome are still in the table; `with_known_outcome` leaves them out.
    """

    table: pd.DataFrame
    roles: Roles
    name: str = "Cohort"
    exclusions: tuple[Exclusion, ...] = ()
    notes: tuple[str, ...] = ()
    synthetic: bool = False
    # Column -> level in the file -> the level that it was merged into. A frozen model merges them likewise.
    merged_levels: dict[str, dict[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def digest(self) -> str:
        """Changes with any cell, level order, role or exclusion, and not with the name or the notes."""
        decisions = {
            "roles": self.roles.model_dump(exclude_defaults=True),
            "exclusions": [[exclusion.reason, exclusion.ids] for exclusion in self.exclusions],
            "synthetic": self.synthetic,
            "merged_levels": self.merged_levels,
        }
        return digest_of(self.table, decisions)

    @property
    def ids(self) -> pd.Series:
        return self.table[self.roles.id]

    @property
    def scanners(self) -> pd.Series:
        """Each patient's scanner as text. Blanks form one group, and so does a cohort with no scanner column."""
        if self.roles.scanner is None:
            return pd.Series("all patients", index=self.table.index)
        return self.table[self.roles.scanner].astype("str").fillna(UNKNOWN)

    def exclude(self, patients: Bools, reason: str) -> Self:
        if not patients.any():
            return self
        exclusion = Exclusion(reason=reason, ids=tuple(self.ids[patients]))
        table = self.table[~patients].reset_index(drop=True)
        return replace(self, table=table, exclusions=(*self.exclusions, exclusion))

    def with_known_outcome(self) -> Self:
        if self.roles.outcome is None:
            return self
        return self.exclude(np.isnan(self.roles.outcome.events(self.table)), "The outcome is missing")

    def development(self) -> Self:
        mark = self.roles.external
        reason = f"Kept aside for external validation ({mark.column} is {mark.level})" if mark else ""
        return self.exclude(self._is_external(), reason)

    def external(self) -> Self:
        return self.exclude(~self._is_external(), "In the development cohort")

    def _is_external(self) -> Bools:
        external = self.roles.external
        if external is None:
            return np.zeros(len(self), bool)
        return (self.table[external.column] == external.level).to_numpy(bool)
