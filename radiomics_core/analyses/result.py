"""What every result has in common."""

from typing import Any, Self

from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.cohort import Cohort


class Population(Record):
    """Who was analysed. Counts only, so that it can be shared."""

    patients: int
    features: int
    events: int | None
    outcome: str | None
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
            scanners=cohort.scanners.value_counts().sort_index().to_dict() if cohort.roles.scanner else {},
            exclusions=[(exclusion.reason, len(exclusion.ids)) for exclusion in cohort.exclusions],
            synthetic=cohort.synthetic,
        )


class Result(Record):
    """A subclass adds its numbers, and narrows `settings` to its analysis's own class."""

    settings: Settings
    population: Population
    notes: list[str] = []

    def summary(self) -> dict[str, Any]:
        """The headline figures, as `--json` prints them."""
        return {"patients": self.population.patients, "events": self.population.events, "notes": self.notes}
