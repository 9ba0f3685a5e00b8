"""The user's conditions on who is in the cohort."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import UNKNOWN, Cohort, Outcome
from radiomics_core.cohort.levels import as_category, is_number, with_columns

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)?\.\.(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)?")


def left_out(table: pd.DataFrame, keep: dict[str, str]) -> dict[str, Bools]:
    """For each condition, the reason and the rows that fail it."""
    failing = {}
    for name, condition in Choices(table.columns).pairs(keep).items():
        column = table[name]
        if is_number(column) and (bounds := _RANGE.fullmatch(condition.replace(" ", ""))):
            passing = column.between(float(bounds[1] or -np.inf), float(bounds[2] or np.inf))
            wanted = " and ".join(
                f"{word} {bounds[end]}" for end, word in ((1, "at least"), (2, "at most")) if bounds[end]
            )
        else:
            levels = as_category(column).astype("str").fillna(UNKNOWN)
            chosen = Choices(levels.unique(), f"level of {name}").several(condition.split("|"), "|")
            passing = levels.isin(chosen)
            # A reason can be shared, so it does not list what may be ids.
            wanted = " or ".join(chosen) if not levels.is_unique else "among those chosen"
        failing[f"Filtered out: {name} is not {wanted or 'known'}"] = ~passing.to_numpy()
    return failing


def excluded(
    table: pd.DataFrame, id_column: str, patient: str | None, exclude: dict[str, str]
) -> dict[str, Bools]:
    """For each of the user's reasons, the rows left out. A patient's id stands for all of their lesions."""
    if not exclude:
        return {}
    names = table[[id_column, patient] if patient else [id_column]].astype("str")
    ids = Choices(names.stack().dropna(), "patient")
    by_reason: dict[str, list[str]] = {}
    for name, reason in ids.pairs(exclude).items():
        by_reason.setdefault(reason.strip(), []).append(name)
    for reason, chosen in by_reason.items():
        if not reason:
            raise InputError(f"Give a reason for leaving out {chosen[0]}.")
        # Short numbers are ids by chance: '5 mm slices'.
        quoted = [
            *filter(ids.find, re.findall(r"\w+(?:[-./]\w+)*", reason)),
            *(n for n in chosen if n in reason),
        ]
        if named := [name for name in quoted if len(name) > 2 or not name.isdigit()]:
            raise InputError(
                f"Reports give the reason for leaving a patient out, so it must not name {named[0]}."
            )
    return {
        f"Left out: {why}": names.isin(chosen).any(axis=1).to_numpy() for why, chosen in by_reason.items()
    }


def without(cohort: Cohort, leaving: dict[str, Bools], status: Outcome | None) -> Cohort:
    """Levels go with their last patient, except those of a timed status, which record how it was read."""
    ids, outcome = cohort.ids, cohort.roles.outcome
    for reason, rows in leaving.items():
        cohort = cohort.exclude(cohort.ids.isin(ids[rows]).to_numpy(), reason)
    if not len(cohort):
        raise InputError(f"No patient is left. {cohort.exclusions[-1].reason}.")
    if len(cohort) == len(ids):
        return cohort
    categories = cohort.table.select_dtypes("category")
    if status and status != outcome:
        categories = categories.drop(columns=status.column)
    used = {name: as_category(column) for name, column in categories.items()}
    return replace(cohort, table=with_columns(cohort.table, used))


def with_levels_recorded(cohort: Cohort, everyone: pd.DataFrame) -> Cohort:
    """Levels that only excluded patients have must not change what the cohort is."""
    outcome, roles = cohort.roles.outcome, cohort.roles
    assert outcome
    as_read = everyone[outcome.column][everyone[roles.id].isin(cohort.ids)]
    if as_read.count() > cohort.table[outcome.column].count():
        return cohort
    whole = Outcome(column=outcome.column, positive=outcome.positive)
    return replace(cohort, roles=roles.model_copy(update={"outcome": whole}))
