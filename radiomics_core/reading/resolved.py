"""Writes every proposal into the spec, so that a cohort no longer depends on what a release proposes."""

from radiomics_core.base.phrases import folded
from radiomics_core.cohort.cohort import Cohort, Outcome
from radiomics_core.cohort.families import volume_rank
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.reading.events import obvious_event
from radiomics_core.reading.lesions import DERIVED_PATIENT


def resolved(spec: CohortSpec, cohort: Cohort) -> CohortSpec:
    """`cohort` is what `spec` gave, in this release or an earlier one. The files are not needed."""
    roles, status = cohort.roles, _status(spec, cohort)
    return spec.replace(
        id=spec.id or _id(cohort),
        patient=spec.patient or _patient(spec, cohort),
        outcome=status.column if status else NONE,
        positive=status.positive if status else None,
        negative=_negative(spec, status, cohort) if status else None,
        scanner=roles.scanner or NONE,
        volume=_volume(spec, cohort),
        clinical=None,
        radiomic=None,
        ignore=(),
        role=roles.by_column(),
    )


def _id(cohort: Cohort) -> str | None:
    """None where a file has a column of that name which was not taken as its id."""
    name = cohort.roles.id
    namesakes = [other for other in cohort.table if folded(other).partition("(")[0] == folded(name)]
    return name if len(namesakes) <= 1 else None


def _patient(spec: CohortSpec, cohort: Cohort) -> str | None:
    """None where no column of the files can be named: the patients were told by their ids, or by copies."""
    name = cohort.roles.patient
    if name is None:
        return NONE
    # Naming the column would also change which rows are spread or made one.
    return None if name.startswith(DERIVED_PATIENT) or spec.repeated or spec.spread else name


def _volume(spec: CohortSpec, cohort: Cohort) -> str | None:
    # A volume that is no predictor may still have chosen or weighted a patient's lesions.
    if spec.repeated and any(volume_rank(name) is not None for name in cohort.roles.ignored):
        return spec.volume
    return cohort.roles.volume or NONE


def _status(spec: CohortSpec, cohort: Cohort) -> Outcome | None:
    """The outcome as it was chosen, before any time limit."""
    outcome, table = cohort.roles.outcome, cohort.table
    if outcome is None or spec.by is None:
        return outcome
    column = outcome.column.rpartition(" by ")[0]
    seen = table[column][outcome.events(table) == 1]
    guessed = tuple(sorted({*seen, *obvious_event(table[column])}))
    return Outcome(column=column, positive=spec.positive or guessed)


def _negative(spec: CohortSpec, status: Outcome, cohort: Cohort) -> tuple[str, ...]:
    if spec.negative is not None:
        return spec.negative
    if status.negative is not None:
        return status.negative
    levels = cohort.table[status.column].cat.categories
    return tuple(level for level in levels if level not in status.positive)
