"""What a user's work is listed as."""

import hashlib
import json
from dataclasses import dataclass, fields
from sqlite3 import Row
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.analysis import Analysis

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort

Status = Literal["started", "finished", "failed", "cancelled"]


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Entry:
    table: ClassVar[str]

    id: str
    name: str
    created: float  # seconds since 1970

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[field.name] for field in fields(cls)))


@dataclass(frozen=True)
class CohortEntry(Entry):
    table = "cohorts"

    digest: str
    patients: int
    synthetic: bool


@dataclass(frozen=True)
class RunEntry(Entry):
    """A run that is "started" and that no thread is working on was interrupted."""

    table = "runs"

    cohort_id: str | None
    digest: str  # of the cohort that was analysed, which may be derived from the stored one
    kind: str
    version: int
    settings: str
    status: Status
    attempts: int
    message: str
    file: str | None

    @property
    def analysis(self) -> Analysis | None:
        """None for other work, and for an earlier version of the method."""
        analysis = ANALYSES.get(self.kind)
        return analysis if analysis and analysis.version == self.version else None


@dataclass(frozen=True)
class LinkEntry(Entry):
    """Its id is the secret part of its address."""

    table = "links"

    cohort_id: str | None


@dataclass(frozen=True)
class ModelEntry(Entry):
    table = "models"


@dataclass(frozen=True)
class Request:
    """What identifies a run: the same request attaches to the same run."""

    kind: str
    title: str
    digest: str
    cohort_id: str | None = None
    version: int = 1
    settings: str = "{}"

    @classmethod
    def of(cls, analysis: Analysis, cohort_id: str | None, cohort: "Cohort", settings: Settings) -> Self:
        stored = json.dumps(settings.model_dump(mode="json"), sort_keys=True)
        return cls(analysis.name, analysis.title, cohort.digest, cohort_id, analysis.version, stored)

    def run_id(self, owner: str) -> str:
        return fingerprint(owner, self.cohort_id, self.digest, self.kind, self.version, self.settings)
