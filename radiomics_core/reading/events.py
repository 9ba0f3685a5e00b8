"""Which levels of an outcome are the event, which are no event, and which say neither."""

import re
from itertools import pairwise

import pandas as pd

from radiomics_core.base.phrases import folded, listed
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.cohort.levels import as_category, levels_of
from radiomics_core.cohort.spec import Undecided
from radiomics_core.cohort.vocabulary import NO, YES, words

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_CODE = re.compile(r"[6-9]+|9+\d")  # 9, 88, 98, 999


def outcome_levels(column: pd.Series) -> pd.Series:
    """As a level, a placeholder would count as 'no event'."""
    category = as_category(column)
    placeholders = ["NA", "na"] + ([] if "+" in category.cat.categories else ["-"])
    return category.cat.remove_categories(category.cat.categories.intersection(placeholders))


def has_unknowns(column: pd.Series) -> bool:
    return bool(_unknowns(_levels(column)))


def obvious_event(column: pd.Series) -> list[str]:
    levels = _levels(column)
    levels = [level for level in levels if level not in _unknowns(levels)]
    no = [level for level in levels if level.casefold() in NO]
    yes = [level for level in levels if level.casefold() in YES]
    if str(column.name) in vocabulary.CENSORING:  # some programs write 1 for censored, and some for the event
        return [level for level in yes if level in vocabulary.STATE] if len(levels) == 2 else []
    if len(no) + len(yes) == len(levels) and len(yes) <= 2:
        return yes or (["1"] if levels == ["0"] else [])
    if len(levels) == 2:
        return [level for level, other in (levels, levels[::-1]) if _denies(other, level)]
    return []


def defined(
    column: pd.Series, positive: list[str], negative: tuple[str, ...] | None, timed: bool = False
) -> Outcome:
    """With `timed`, each patient's follow-up time is known, so one who was lost is censored like any other."""
    levels = _levels(column)
    rest = [level for level in levels if level not in positive]
    if negative is None:
        chosen = non_events(column, positive)
        chosen += [level for level in rest if timed and level in vocabulary.LOST]
    else:
        chosen = levels_of(column).several(negative)
    if both := [level for level in chosen if level in positive]:
        raise Undecided("negative", f"{listed(both)} cannot be both the event and no event.", "A,B")
    return Outcome(
        column=str(column.name),
        positive=tuple(sorted(positive, key=lambda level: (level not in levels, level))),
        negative=None if set(rest) <= set(chosen) else tuple(level for level in rest if level in chosen),
    )


def without_unknowns(column: pd.Series, outcome: Outcome) -> pd.Series:
    """The outcome's column, missing where a level is neither the event nor no event."""
    category = outcome_levels(column)
    if outcome.negative is None:
        return category
    others = category.cat.categories.difference([*outcome.positive, *outcome.negative])
    return category.cat.remove_categories(others).cat.reorder_categories(category.cat.categories.drop(others))


def non_events(column: pd.Series, positive: list[str]) -> list[str]:
    """Among several other levels, one that is not understood may mean 'not known', so it is asked about."""
    name, levels = column.name, _levels(column)
    rest = [level for level in levels if level not in (*positive, *_unknowns(levels))]
    stems = [re.sub(r"\d+[a-d]?|\b[IV]+[A-Ca-c]?\b", "#", level) for level in levels]
    graded = {
        level for level, stem in zip(levels, stems, strict=True) if "#" in stem and stems.count(stem) > 1
    }
    denials = [level for level in rest if level.casefold() in NO or any(_denies(level, p) for p in positive)]
    plain = [
        level
        for level in rest
        if level in denials or level in graded or level.casefold() in YES or level in vocabulary.STATE
    ]
    if len(rest) <= 1 or plain == rest:
        return rest
    problem = (
        f"Which levels of {name} are no event: {listed(rest, 12)}? Patients with any other are left out."
    )
    raise Undecided("negative", problem, "A,B")


def _levels(column: pd.Series) -> list[str]:
    return list(outcome_levels(column.drop_duplicates()).cat.categories)


def _unknowns(levels: list[str]) -> list[str]:
    """Words for 'not known', and numbers that stand apart from the scale as codes do."""
    found = [level for level in levels if level in vocabulary.LOST or level in vocabulary.NOT_ASSESSED]
    numbers = sorted(filter(_NUMBER.fullmatch, levels), key=float)
    scale = [level for level in numbers if float(level) >= 0]
    if len(scale) >= 2 and len(numbers) - len(scale) <= max(1, len(scale) / 2):
        found += [level for level in numbers if level not in scale]
    steps = [float(high) - float(low) for low, high in pairwise(scale)]
    for place in range(1, len(steps)):
        if steps[place] > 2 * max(steps[:place]):
            return found + list(filter(_CODE.fullmatch, scale[place + 1 :]))
    return found


def _denies(level: str, other: str) -> bool:
    return folded(words(level)) in {prefix + folded(words(other)) for prefix in ("no", "non", "not")}
