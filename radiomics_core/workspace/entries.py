"""What a user's work is listed as."""

import hashlib
import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from sqlite3 import Row
from types import NoneType
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.workspace.stored_settings import Words, in_words

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort

Status = Literal["started", "finished", "failed", "cancelled"]
JOB = "job"  # the kind of a run that is no analysis


def fingerprint(*parts: object) -> str:
    """Stored ids and folder names rest on these values, so they must never change."""
    return hashlib.sha256(_spelt(parts).encode()).hexdigest()[:32]


def _spelt(value: object) -> str:
    """As a Python literal. Anything else would depend on the name and the fields of its class."""
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelt, value))}{',' if len(value) == 1 else ''})"
    if type(value) not in (str, bytes, int, NoneType):
        raise TypeError(f"A {type(value).__name__} has no lasting fingerprint.")
    return repr(value)


@dataclass(frozen=True)
class Entry:
    table: ClassVar[str]

    id: str
    name: str
    created: float  # seconds since 1970

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[item.name] for item in fields(cls)))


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
    words: str
    view_file: str | None

    @cached_property
    def current_settings(self) -> Settings | None:
        """None unless today's method would answer the very same request."""
        analysis = ANALYSES.get(self.kind)
        if analysis is None or analysis.version != self.version:
            return None
        try:
            return analysis.settings(**json.loads(self.settings))
        except InputError:
            return None

    @property
    def analysis(self) -> Analysis | None:
        """None for other work, and for an earlier method."""
        return ANALYSES[self.kind] if self.current_settings else None

    @property
    def by_earlier_method(self) -> bool:
        return self.kind != JOB and self.analysis is None

    @property
    def settings_in_words(self) -> Words:
        return in_words(self.current_settings) if self.current_settings else json.loads(self.words)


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
    settings: Settings = field(default_factory=Settings)

    @classmethod
    def of(cls, analysis: Analysis, cohort_id: str | None, cohort: "Cohort", settings: Settings) -> Self:
        return cls(analysis.name, analysis.title, cohort.digest, cohort_id, analysis.version, settings)

    @cached_property
    def stored_settings(self) -> str:
        """All of them, so that a later change of a default cannot change their meaning."""
        return json.dumps(self.settings.model_dump(mode="json"), sort_keys=True)

    def has_settings(self, stored: str) -> bool:
        """A setting that was added after `stored` was written counts as being at its default there."""
        theirs, ours = json.loads(stored), json.loads(self.stored_settings)
        added = ours.keys() - theirs.keys()
        return theirs == {name: ours[name] for name in ours.keys() - added} and all(
            self.settings[name] == self.settings.field(name).default for name in added
        )

    def run_id(self, owner: str) -> str:
        """For a new run. `Workspace.run_id` also finds those of earlier releases."""
        return fingerprint(owner, self.cohort_id, self.digest, self.kind, self.version, self.stored_settings)
