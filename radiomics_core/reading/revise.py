"""Keeps the other choices valid when a file, a column or a level goes away."""

from typing import Any

from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.cohort.spec import NONE, CohortSpec


def with_outcome(spec: CohortSpec, status: Outcome | None) -> CohortSpec:
    """Stores an outcome that was guessed, so that no later change makes another guess."""
    return spec.replace(outcome=status.column, positive=spec.positive or status.positive) if status else spec


def without_outcome(spec: CohortSpec) -> CohortSpec:
    return spec.replace(outcome=NONE, positive=None, negative=None, time=(), by=None)


def without_file(spec: CohortSpec, file: str) -> CohortSpec:
    def stays(label: str) -> bool:
        return label != file and not label.startswith(f"{file}/")

    entries = {
        name: {label: value for label, value in getattr(spec, name).items() if stays(label)}
        for name in ("header_row", "patients_in", "file_id")
    }
    return spec.replace(**entries, sheet=tuple(filter(stays, spec.sheet)))


def without_columns(spec: CohortSpec, gone: set[str]) -> CohortSpec:
    changes: dict[str, Any] = {
        name: None
        for name in ("id", "patient", "spread", "outcome", "scanner", "volume")
        if getattr(spec, name) in gone
    }
    for name in ("time", "clinical", "radiomic", "ignore", "categorical"):
        if getattr(spec, name):
            left = tuple(column for column in getattr(spec, name) if column not in gone)
            changes[name] = left or CohortSpec.model_fields[name].default
    for name in ("role", "external", "reference", "keep"):
        changes[name] = {column: value for column, value in getattr(spec, name).items() if column not in gone}
    prefixes = tuple(f"{column}:" for column in gone)
    changes["merge"] = {key: new for key, new in spec.merge.items() if not key.startswith(prefixes)}
    changes["file_id"] = {label: column for label, column in spec.file_id.items() if column not in gone}
    if "outcome" in changes:
        changes |= {"positive": None, "negative": None, "time": ()}
    if changes.get("time") == ():
        changes["by"] = None
    return spec.replace(**changes)


def merges_of(spec: CohortSpec, column: str, levels: list[str]) -> dict[str, str]:
    """Each of the column's own levels, and what it now counts as."""
    merges = {level: level for level in levels}
    for key, new in spec.merge.items():
        if key.startswith(f"{column}:"):
            old = Choices(levels, f"level of {column}").several(
                key.removeprefix(f"{column}:").split("|"), "|"
            )
            merges |= dict.fromkeys(old, new)
    return merges


def with_merges(spec: CohortSpec, column: str, merges: dict[str, str]) -> CohortSpec:
    """`merges` is as `merges_of` gives it. Choices that name a level follow it to its new name."""
    before = merges_of(spec, column, list(merges))

    def now(levels: list[str]) -> list[str]:
        followed = [merges[level] for level in merges if before[level] in levels]
        return list(dict.fromkeys(followed + [level for level in levels if level not in before.values()]))

    merge = {key: new for key, new in spec.merge.items() if not key.startswith(f"{column}:")}
    changes: dict[str, Any] = {
        "merge": merge | {f"{column}:{old}": new for old, new in merges.items() if old != new}
    }
    if spec.outcome == column and spec.positive:
        changes["positive"] = tuple(now(list(spec.positive)))
        if spec.negative:
            changes["negative"] = tuple(x for x in now(list(spec.negative)) if x not in changes["positive"])
    if column in spec.keep:
        changes["keep"] = spec.keep | {column: "|".join(now(spec.keep[column].split("|")))}
    for name in ("reference", "external"):
        if column in getattr(spec, name):
            changes[name] = getattr(spec, name) | {column: now([getattr(spec, name)[column]])[0]}
    return spec.replace(**changes)
