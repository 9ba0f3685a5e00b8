"""What every result has in common."""

from typing import Any, Self

from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.cohort import Cohort, Outcome
from radiomics_core.targets import OUTCOME_KINDS
from radiomics_core.targets.target import Target


class Population(Record):
    """Who was analysed. Counts only, so that it can be shared."""

    patients: int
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
            patients=len(cohort),
            features=len(cohort.roles.radiomic),
            events=int((outcome.events(cohort.table) == 1).sum()) if outcome else None,
            outcome=str(outcome) if outcome else None,
            outcome_kind=(outcome or Outcome).kind,
            scanners=cohort.scanners.value_counts().sort_index().to_dict() if cohort.roles.scanner else {},
            exclusions=[(exclusion.reason, len(exclusion.ids)) for exclusion in cohort.exclusions],
            synthetic=cohort.synthetic,
        )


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
        return {"patients": self.population.patients, "events": self.population.events, "notes": self.notes}
