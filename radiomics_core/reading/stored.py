"""A stored cohort beside what its files give today. The cohort stays as it was stored."""

from collections.abc import Callable
from dataclasses import dataclass, field

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading.resolved import resolved

Read = Callable[[CohortSpec], Cohort | InputError]


@dataclass(frozen=True)
class Reopened:
    spec: CohortSpec | None  # gives the stored cohort again; None if the files are now read differently
    differences: list[str] = field(default_factory=list)  # from what would be proposed and read today


def reopened(stored: Cohort, spec: CohortSpec, read: Read) -> Reopened:
    """`read` reads the cohort's files with a spec."""
    digest, today = stored.digest, read(spec)
    if isinstance(today, Cohort) and today.digest == digest:
        return Reopened(spec)
    kept = resolved(spec, stored)
    if isinstance(today, Cohort):
        kept, differences = _only_what_differs(kept, spec, today), _role_differences(stored, today)
    else:
        differences = [str(getattr(today, "problem", today))]
    again = read(kept)
    if isinstance(again, Cohort) and again.digest == digest:
        return Reopened(kept, differences)
    if isinstance(today, Cohort):
        differences += _data_differences(stored, again if isinstance(again, Cohort) else today)
    return Reopened(None, differences)


def _only_what_differs(kept: CohortSpec, spec: CohortSpec, today: Cohort) -> CohortSpec:
    """The rest is still proposed, so patterns and files that are added later have their effect."""
    now = resolved(spec, today)
    changes = {name: value for name, value in kept if value != getattr(now, name)}
    roles = {name: role for name, role in kept.role.items() if now.role.get(name) != role}
    return spec.replace(**changes | {"role": spec.role | roles})


def _role_differences(stored: Cohort, today: Cohort) -> list[str]:
    was, now = stored.roles, today.roles
    found = [
        f"The {title} is {getattr(was, job) or 'not set'}, and would now be {getattr(now, job) or 'not set'}."
        for job, title in (("id", "patient id"), ("scanner", "scanner"), ("volume", "tumour volume"))
        if getattr(was, job) != getattr(now, job)
    ]
    if str(was.outcome) != str(now.outcome):
        found.append(
            f"The event is: {was.outcome or 'not set'}. It would now be: {now.outcome or 'not set'}."
        )
    elif was.outcome and now.outcome and (levels := _levels(stored) - _levels(today)):
        found.append(f"Counted as no event, and would now be left out: {listed(sorted(levels))}.")
    if now.patient and not was.patient:
        found.append("Each row counts as a patient. Some would now be kept together as one patient's.")
    changed: dict[tuple[str, str], list[str]] = {}
    proposed = now.by_column()
    for name, role in was.by_column().items():
        if proposed.get(name, role) != role:
            changed.setdefault((role, proposed[name]), []).append(name)
    found += [
        f"Is {old}, and would now be {new}: {listed(names, 30)}." for (old, new), names in changed.items()
    ]
    return found


def _levels(cohort: Cohort) -> set[str]:
    assert cohort.roles.outcome
    return set(cohort.table[cohort.roles.outcome.column].cat.categories)


def _data_differences(stored: Cohort, today: Cohort) -> list[str]:
    if len(stored) != len(today):
        return [f"It has {counted(len(stored), 'row')}, and the files would now give {len(today):,}."]
    was, now = stored.table, today.table
    differing = [
        name for name in dict.fromkeys([*was, *now]) if not (name in was and was[name].equals(now.get(name)))
    ]
    return [f"Would now be read differently: {listed(differing) or 'who is left out'}."]
