"""What every result has in common."""

from typing import Any, Self

from radiomics_core.base.phrases import counted
from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.cohort import Cohort, Outcome
from radiomics_core.pipeline.eligibility import by_patient
from radiomics_core.pipeline.patients import patient_names
from radiomics_core.targets import OUTCOME_KINDS
from radiomics_core.targets.target import Target


class Population(Record):
    """Who was analysed. Counts only, so that it can be shared. All but `patients` count rows."""

    patients: int
    rows: int
    unit: str  # what a row is
    information: int  # patients with the rarer outcome, or the like
    features: int
    events: int | None
    outcome: str | None
    outcome_kind: str = Outcome.kind
    scanners: dict[str, int]
    exclusions: list[tuple[str, int]]
    synthetic: bool

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        outcome = cohort.roles.outcome
        return cls(
            patients=patient_names(cohort).nunique(),
            rows=len(cohort),
            unit="lesion" if cohort.roles.patient else "patient",
            information=by_patient(cohort.with_known_outcome()).information if outcome else 0,
            features=len(cohort.roles.radiomic),
            events=int((outcome.events(cohort.table) == 1).sum()) if outcome else None,
            outcome=str(outcome) if outcome else None,
            outcome_kind=(outcome or Outcome).kind,
            scanners=cohort.scanners.value_counts().sort_index().to_dict() if cohort.roles.scanner else {},
            exclusions=[(exclusion.reason, len(exclusion.ids)) for exclusion in cohort.exclusions],
            synthetic=cohort.synthetic,
        )

    @property
    def has_lesions(self) -> bool:
        return self.unit != "patient"

    @property
    def counts(self) -> dict[str, int]:
        return (
            {"patients": self.patients, "lesions": self.rows}
            if self.has_lesions
            else {"patients": self.patients}
        )

    def __str__(self) -> str:
        patients = counted(self.patients, "patient")
        return f"{counted(self.rows, self.unit)} of {patients}" if self.has_lesions else patients


class Result(Record):
    """A subclass adds its numbers, and narrows `settings` to its analysis's own class."""

    settings: Settings
    population: Population
    notes: list[str] = []

    @property
    def kind(self) -> type[Target]:
        return OUTCOME_KINDS[self.population.outcome_kind]

    @property
    def measure(self) -> str:
        """What its concordance is called."""
        return self.kind.concordance_label

    def summary(self) -> dict[str, Any]:
        """The headline figures, as `--json` prints them."""
        return {**self.population.counts, "events": self.population.events, "notes": self.notes}
