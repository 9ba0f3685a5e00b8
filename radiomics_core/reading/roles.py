"""Gives every column its role: the user's choice, or else the proposal."""

from collections.abc import Mapping, Sequence

import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import (
    CLINICAL,
    IGNORED,
    RADIOMIC,
    ROLES,
    UNASSIGNED,
    External,
    Roles,
)
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.levels import is_number, levels_of
from radiomics_core.cohort.spec import NONE, CohortSpec, Undecided
from radiomics_core.reading.proposals import MOST_LEVELS, NEVER_GUESSED, Proposal, propose_roles

MOST_SCANNERS = 500
UNASSIGNED_NOTE = "Unassigned, and so not used"
_FEW_SCANNERS = 100
_NAMED_IN_A_NOTE = 30
_NOT_NAMED = "Not recognised, and not among the clinical columns that you named"


def assign_roles(
    table: pd.DataFrame,
    fixed: Roles,
    barred: Mapping[str, str],
    files: Sequence[Sequence[str]],
    synthetic: bool,
    spec: CohortSpec,
    notes: list[str],
) -> tuple[Roles, dict[str, str]]:
    """The roles, and why each column that is no predictor is none.

    `fixed` has the id, patient, outcome and scanner, and `barred` the reasons that are known beforehand.
    """
    external = _external(table, spec)
    taken = _taken(fixed, external)
    for name in Choices(table.columns).several(spec.clinical or ()):
        if name in taken:
            raise InputError(f"{name} cannot be both {taken[name]} and a clinical variable.")
    events = fixed.outcome.events(table) if fixed.outcome else None
    given = _given_roles(table, barred, spec)
    chosen = {
        name: Proposal(given[name], "Your choice") if name in given else _unless_named(proposal, spec)
        for name, proposal in propose_roles(table, set(taken), barred, files, events, synthetic).items()
    }
    groups = {role: tuple(name for name in chosen if chosen[name].role == role) for role in ROLES}
    reasons = {name: why for name, (role, why) in chosen.items() if role in (IGNORED, UNASSIGNED)}
    _check_levels(table, groups[CLINICAL], fixed.scanner)
    for reason in (*NEVER_GUESSED, _NOT_NAMED):
        if names := [name for name in reasons if reasons[name] == reason]:
            shown = listed(names, _NAMED_IN_A_NOTE) if reason == _NOT_NAMED else listed(names)
            notes.append(f"Not used as predictors ({reason.lower()}): {shown}.")
    if groups[UNASSIGNED]:
        notes.append(
            f"{UNASSIGNED_NOTE}: {listed(groups[UNASSIGNED], _NAMED_IN_A_NOTE)}. Would each be known when the "
            "prediction is made? Verdicts are provisional until you say (--clinical, --radiomic, --role, --ignore)."
        )
    # A volume that the user left out of the predictors must not come back as a baseline.
    volume = choose_volume(table, [name for name in chosen if name not in reasons], spec)
    return fixed.model_copy(update={"volume": volume, "external": external, **groups}), reasons


def _taken(fixed: Roles, external: External | None) -> dict[str, str]:
    jobs = [
        (fixed.id, "the patient id"),
        (fixed.patient, "the patient of each lesion"),
        (fixed.outcome and fixed.outcome.column, "the outcome"),
        (fixed.scanner, "the scanner"),
        (
            external.column if external and external.column != fixed.scanner else None,
            "the mark of external patients",
        ),
    ]
    taken: dict[str, str] = {}
    for name, job in jobs:
        if name and taken.setdefault(name, job) != job:
            raise InputError(f"{name} cannot be both {taken[name]} and {job}.")
    return taken


def _unless_named(proposal: Proposal, spec: CohortSpec) -> Proposal:
    """To name the clinical variables is to answer for every column that might have been one."""
    if proposal.role == UNASSIGNED and spec.clinical is not None:
        return Proposal(IGNORED, _NOT_NAMED)
    if proposal.role in (CLINICAL, RADIOMIC) and getattr(spec, proposal.role) is not None:
        return Proposal(IGNORED, f"Not among the {proposal.role} columns that you named")
    return proposal


def _check_levels(table: pd.DataFrame, clinical: Sequence[str], scanner: str | None) -> None:
    for name in clinical:
        if not is_number(table[name]) and (count := table[name].nunique()) > MOST_LEVELS:
            raise InputError(
                f"{name} has {counted(count, 'level')}, and a clinical category has at most {MOST_LEVELS}. "
                "Merge levels (--merge), or leave it out."
            )
    if scanner and (count := table[scanner].nunique()) > MOST_SCANNERS:
        problem = (
            f"{scanner} has {counted(count, 'level')}, and there can be at most {MOST_SCANNERS} scanners."
        )
        raise Undecided("scanner", problem, "COLUMN or none")


def _given_roles(table: pd.DataFrame, barred: Mapping[str, str], spec: CohortSpec) -> dict[str, str]:
    columns = Choices(table.columns)
    matching = columns.several(spec.radiomic or (), patterns=True)
    fitting = {name for name in matching if is_number(table[name]) and name not in barred}
    given = dict.fromkeys(fitting | (set(matching) & set(spec.radiomic or ())), RADIOMIC)
    given |= dict.fromkeys(columns.several(spec.clinical or ()), CLINICAL)
    given |= dict.fromkeys(columns.several(spec.ignore, patterns=True), IGNORED)
    given |= columns.pairs(spec.role)
    for name, role in given.items():
        if role not in ROLES:
            raise InputError(
                f"The role of {name} must be clinical, radiomic, ignored or unassigned, not '{role}'."
            )
        if role == RADIOMIC and not is_number(table[name]):
            raise InputError(f"{name} holds text or categories, so it cannot be a radiomic feature.")
    return given


def choose_volume(table: pd.DataFrame, offered: list[str], spec: CohortSpec) -> str | None:
    if spec.volume == NONE:
        return None
    if spec.volume is not None:
        name = Choices(table.columns).one(spec.volume)
        if not is_number(table[name]):
            raise InputError(f"{name} does not hold numbers, so it cannot be the tumour volume.")
        return name
    ranks = {name: rank for name in offered if (rank := volume_rank(name)) is not None}
    usable = [name for name in ranks if is_number(table[name]) and table[name].notna().any()]
    return min(usable, key=ranks.__getitem__, default=None)


def choose_scanner(
    table: pd.DataFrame, taken: Sequence[str | None], spec: CohortSpec, notes: list[str]
) -> str | None:
    """`table` is as before levels were merged: a merge must not hand the guess to another column."""
    if spec.scanner is not None:
        return None if spec.scanner == NONE else Choices(table.columns).one(spec.scanner)
    columns = Choices(table.columns)
    named = [*taken, *columns.several(spec.clinical or ()), *columns.several(spec.ignore, patterns=True)]
    spoken_for = {*named, *columns.pairs(spec.role)}
    free = [name for name in table if name not in spoken_for and not feature_family(name)]
    most = max(_FEW_SCANNERS, len(table) / 2)
    usable = [name for name in vocabulary.SCANNER.ranked(free) if 1 <= table[name].nunique() <= most]
    usable = [name for name in usable if not (is_number(table[name]) and (table[name] % 1).any())]
    if not usable:
        return None
    scanner = next((name for name in usable if table[name].nunique() > 1), usable[0])
    others = [name for name in usable if name != scanner]
    notes.append(
        f"The scanner is taken from {scanner}" + (f", not from {listed(others)}." if others else ".")
    )
    return scanner


def _external(table: pd.DataFrame, spec: CohortSpec) -> External | None:
    if len(spec.external) > 1:
        raise InputError("External patients are marked by one column and level. Merge levels to use several.")
    for name, level in Choices(table.columns).pairs(spec.external).items():
        return External(column=name, level=levels_of(table[name]).one(level))
    return None
