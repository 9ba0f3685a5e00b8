"""Finds a table's evident block of features, for those whose own names do not say what they are."""

import re
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from radiomics_core.cohort.families import is_known_feature
from radiomics_core.cohort.vocabulary import NAMELESS, STATISTICS
from radiomics_core.reading.strays import look_computed

_FEWEST = 5  # columns that make a block
_FEWEST_BESIDE = 20  # columns that make a second block: a few more are as likely to be blood tests
_FEWEST_ALIKE = 3


def feature_block(table: pd.DataFrame, runs: Sequence[Sequence[str]]) -> set[str]:
    """`runs` are the numeric columns with no other role, in unbroken stretches.

    Position alone is enough only among columns whose names have nothing in common. Elsewhere a name has to
    resemble the others, so a stray column is left out even from the middle of the block.
    """
    names = [name for run in runs for name in run]
    block = {name for name in names if is_known_feature(name)}
    if len(block) == len(names):
        return block
    families = _families(names)
    for family in families:
        others = [name for name in family if name not in block]
        if len(family) - len(others) >= _FEWEST_ALIKE or _is_a_block(table, others, block):
            block.update(family)
    if len(block) < _FEWEST:
        block.update(next(iter(_families([name for name in names if name in NAMELESS], 1)), []))
    statistics = [n for n in names if n not in block and n in STATISTICS and not STATISTICS.besides(n)]
    if len(block) + len(statistics) >= _FEWEST_ALIKE:
        block.update(statistics)

    alike = {name for family in families for name in family}
    for run in runs:
        places = [place for place, name in enumerate(run) if name in block]
        inside = run[places[0] : places[-1]] if places else []
        block.update(name for name in inside if name in alike or name in STATISTICS)
    for run in sorted(runs, key=len, reverse=True):
        rest = [name for name in run if name not in block]
        if _is_a_block(table, rest, block if len(block) > len(rest) else set()):
            capitals = [name for name in rest if name.isupper()]  # SRE, GLN
            block.update(capitals if len(capitals) >= 0.8 * len(rest) else rest)
    return block


def _is_a_block(table: pd.DataFrame, names: list[str], found: set[str]) -> bool:
    fewest = _FEWEST if len(found) < _FEWEST else _FEWEST_BESIDE
    return len(names) >= fewest and look_computed(table[names], leniently=len(names) >= _FEWEST_BESIDE)


def _families(names: list[str], fewest: int = _FEWEST_ALIKE) -> list[list[str]]:
    """Names that share their first part, their last part, or all but their numbers. The largest first."""
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for name in names:
        parts = re.split(r"[\s_.-]+", name)
        groups["series", re.sub(r"\d+", "#", name)].append(name)
        for end, part in (("first", parts[0]), ("last", parts[-1])):
            if len(parts) > 1 and any(map(str.isalpha, part)):
                groups[end, part].append(name)
    return sorted((group for group in groups.values() if len(group) >= fewest), key=len, reverse=True)
