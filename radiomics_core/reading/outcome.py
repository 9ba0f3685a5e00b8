"""Which column is the outcome, and which of its levels are the event."""

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import folded, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.cohort.levels import as_category, is_number, levels_of
from radiomics_core.cohort.spec import NONE, CohortSpec, Undecided
from radiomics_core.cohort.vocabulary import NO, OUTCOME, YES, words

MOST_LEVELS = 12


def outcome_levels(column: pd.Series) -> pd.Series:
    """As a level, a placeholder would count as 'no event'."""
    category = as_category(column)
    placeholders = ["NA", "na"] + ([] if "+" in category.cat.categories else ["-"])
    return category.cat.remove_categories(category.cat.categories.intersection(placeholders))


def choose_outcome(
    table: pd.DataFrame, free: list[str], spec: CohortSpec, notes: list[str]
) -> Outcome | None:
    if spec.outcome == NONE:
        return None
    if spec.outcome is not None:
        name = Choices(table.columns).one(spec.outcome)
    else:
        named = [name for name in OUTCOME.ranked(free) if 2 <= table[name].nunique() <= MOST_LEVELS]
        usable = [name for name in named if spec.positive or obvious_event(table[name])]
        if not usable:
            if spec.positive or spec.by is not None:
                raise InputError("The outcome column is not known. Name it with --outcome.")
            if named:
                notes.append(f"{named[0]} may be the outcome. Choose it and its event to use it.")
            return None
        name = usable[0]
    levels = list(outcome_levels(table[name]).cat.categories)
    if not levels:
        raise InputError(f"{name} is empty, so it cannot be the outcome.")
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"{name} has {len(levels)} different values, and an outcome has at most {MOST_LEVELS}. "
            "For a survival time, take the status as the outcome and count events up to a time (--time, --by)."
        )
    given = spec.positive
    positive = obvious_event(table[name]) if given is None else levels_of(table[name]).several(given)
    if not positive:
        raise Undecided(
            "positive", f"Which levels of {name} are the event? Its levels: {listed(levels, 12)}.", "A,B"
        )
    outcome = Outcome(
        column=name, positive=tuple(sorted(positive, key=lambda level: (level not in levels, level)))
    )
    if spec.outcome is None:
        notes.append(f"The outcome is a guess from the column names: the event is that {outcome}.")
    elif not spec.positive:
        notes.append(f"The event is a guess from the levels: that {outcome}.")
    return outcome


def obvious_event(column: pd.Series) -> list[str]:
    levels = list(outcome_levels(column).cat.categories)
    no = [level for level in levels if level.casefold() in NO]
    yes = [level for level in levels if level.casefold() in YES]
    if len(no) + len(yes) == len(levels) and len(yes) <= 2:
        return yes or (["1"] if levels == ["0"] else [])
    if len(levels) == 2:
        for level, other in (levels, levels[::-1]):
            if folded(words(other)) in {prefix + folded(words(level)) for prefix in ("no", "non", "not")}:
                return [level]
    return []


def event_by_time(table: pd.DataFrame, status: Outcome, spec: CohortSpec) -> tuple[pd.Series, Bools]:
    """'yes' or 'no' for each patient, and who was censored too early to tell."""
    if not spec.time or spec.by is None:
        raise Undecided(
            "by" if spec.time else "time",
            "An event by a given time needs both the follow-up time and the time to count up to.",
            "NUMBER" if spec.time else "COLUMN",
        )
    if not 0 < spec.by < np.inf:
        raise InputError(f"The time to count events up to must be above 0, not {spec.by:g}.")
    names = Choices(table.columns).several(spec.time)
    for name in names:
        if not is_number(table[name]) or (table[name] < 0).any():
            raise InputError(f"{name} cannot be the follow-up time: it must hold numbers of 0 or more.")
    times, event = table[names], status.events(table)
    time = np.where(event == 1, times.min(axis=1), times.max(axis=1))
    # The last contact does not date an event whose own time is blank.
    dated = (event == 0) | times.notna().all(axis=1).to_numpy()
    yes = (event == 1) & (time <= spec.by)
    no = ~yes & dated & ~np.isnan(event) & (time >= spec.by)
    derived = pd.Categorical.from_codes(
        np.select([yes, no], [1, 0], -1), pd.Index(["no", "yes"], dtype="str")
    )
    name = f"{status.column} by {spec.by:g}"
    return pd.Series(derived, table.index, name=name), (event == 0) & (time < spec.by)
