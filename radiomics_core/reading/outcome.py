"""Which column is the outcome, and the outcome 'event by a given time'."""

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Bools
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.cohort.levels import is_number, levels_of
from radiomics_core.cohort.spec import NONE, CohortSpec, Undecided
from radiomics_core.cohort.vocabulary import OUTCOME
from radiomics_core.reading.events import defined, has_unknowns, obvious_event, outcome_levels

MOST_LEVELS = 12
GUESS = "is a guess from the"


def choose_outcome(
    table: pd.DataFrame, unedited: pd.DataFrame, free: list[str], spec: CohortSpec, notes: list[str]
) -> Outcome | None:
    """`unedited` is the table before levels were merged: a merge must not hand the guess to another column."""
    if spec.outcome == NONE:
        return None
    if spec.outcome is not None:
        name = Choices(table.columns).one(spec.outcome)
    else:
        named = [name for name in OUTCOME.ranked(free) if 2 <= unedited[name].nunique() <= MOST_LEVELS]
        if not spec.positive:
            named.sort(key=lambda name: has_unknowns(unedited[name]))
        usable = (n for n in named if spec.positive or obvious_event(table[n]) or obvious_event(unedited[n]))
        if not (name := next(usable, "")):
            if spec.positive or spec.negative or spec.by is not None:
                raise InputError("The outcome column is not known. Name it with --outcome.")
            if named:
                notes.append(f"{named[0]} may be the outcome. Choose it and its event to use it.")
            return None
    counts = outcome_levels(table[name]).value_counts(sort=False)
    levels = list(counts.index)
    if not levels:
        raise InputError(f"{name} is empty, so it cannot be the outcome.")
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"{name} has {len(levels)} different values, and an outcome has at most {MOST_LEVELS}. "
            "For a survival time, take the status as the outcome and count events up to a time (--time, --by)."
        )
    positive = obvious_event(table[name])  # which may be a level that nobody has
    if spec.positive is not None and list(spec.positive) != positive:
        positive = levels_of(table[name]).several(spec.positive)
    if not positive:
        raise Undecided(
            "positive", f"Which levels of {name} are the event? Its levels: {listed(levels, 12)}.", "A,B"
        )
    outcome = defined(table[name], positive, spec.negative, timed=bool(spec.time))
    if spec.outcome is None:
        notes.append(f"The outcome {GUESS} column names: the event is that {outcome}.")
    elif not spec.positive:
        notes.append(f"The event {GUESS} levels: that {outcome}.")
    rest = counts.drop(positive, errors="ignore")
    if outcome.negative is not None:
        neither = rest.drop(list(outcome.negative))
        notes.append(
            f"{name} is no event where it is {' or '.join(outcome.negative) or 'nothing'}. {listed(neither.index, 12)} "
            f"({counted(neither.sum(), 'patient')}) says neither, so that outcome is missing (--negative)."
        )
    elif len(rest) > 1:
        notes.append(f"{name} is no event where it is {' or '.join(rest.index)} (--negative).")
    return outcome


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
    untimed = (event == 0) & ~(time > 0)
    if untimed.sum() > (event == 0).sum() / 2:
        problem = (
            f"{listed(names)} gives no time for {counted(untimed.sum(), 'patient')} without the event. "
            "Add the column with the time of their last follow-up."
        )
        raise Undecided("time", problem, "EVENT_TIME,LAST_FOLLOW_UP")
    # The last contact does not date an event whose own time is blank.
    dated = (event == 0) | times.notna().all(axis=1).to_numpy()
    yes = (event == 1) & (time <= spec.by)
    no = ~yes & dated & ~np.isnan(event) & (time >= spec.by)
    derived = pd.Categorical.from_codes(
        np.select([yes, no], [1, 0], -1), pd.Index(["no", "yes"], dtype="str")
    )
    name = f"{status.column} by {spec.by:g}"
    return pd.Series(derived, table.index, name=name), (event == 0) & (time < spec.by)
