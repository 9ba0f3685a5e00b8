"""Recognises rows that have different ids and are one patient's.

To miss them lets a model be scored on patients that it has seen. To group a few strangers only widens an
interval. So small groups need little evidence, and large ones, which may be centres, need much.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Ints
from radiomics_core.base.phrases import listed
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.choices import natural_key
from radiomics_core.cohort.families import volume_rank
from radiomics_core.cohort.levels import as_category, is_number
from radiomics_core.reading.ids import DATE, OTHER_ROLES
from radiomics_core.reading.likeness import Evidence

LESION = vocabulary.Terms(
    r"l[ae]e?s(ion(e|es|s)?|ao|ie)?|roi|voi|[gc]tv\w?|tumou?re?|nod(ul[eo]|e)|ln|met(astasis)?|herd|slice|病灶|病変"
)
_USUAL_LESIONS = 6  # for the average patient, at most
_FEWEST_PATIENTS = 8  # among whom larger groups can be patients
_HINT, _SKEWED, _PROOF = 2.3, 3.5, 4.5  # z
_CLOSE = 0.5  # a likeness that centres seldom reach
# Each matches what an id says about the patient, if the rest names the lesion.
_STEMS = (
    *(rf"^((?:\D*\d+(?!\d)){{{numbers}}})" for numbers in (1, 2, 3)),
    r"^(.*[^\W_])[\W_]+[^\W_]+\W*$",
    r"^(.*\d)[^\W\d_]+\d*$",
    r"^([^\W_]+)[\W_]",
)
_GLUED = r"^(.*\d)\d$"
_ENDING = r"^[^\W_]+[\W_]+(.*\d.*)$"


class Prior(Enum):
    NAMED = auto()  # a word says patient or lesion
    LIKELY = auto()  # it has the form of ids, or of ids with a suffix
    POSSIBLE = auto()  # only the values speak for it


@dataclass(frozen=True, eq=False)
class Grouping:
    patients: pd.Series  # text for each row, never missing
    reason: str
    column: str | None = None  # that it was read from
    prior: Prior = Prior.NAMED

    @cached_property
    def groups(self) -> Ints:
        return pd.Index(sorted(self.patients.unique(), key=natural_key)).get_indexer(self.patients)

    @cached_property
    def sizes(self) -> Ints:
        return self.patients.value_counts().to_numpy()

    @property
    def small(self) -> bool:
        rows, patients = len(self.patients), len(self.sizes)
        return rows / patients <= min(_USUAL_LESIONS, patients) and self.sizes[0] <= max(3, rows / 5)

    @property
    def plausible(self) -> bool:
        return self.small or len(self.sizes) >= _FEWEST_PATIENTS


def by_column(table: pd.DataFrame, name: str, id_column: str, prior: Prior = Prior.NAMED) -> Grouping:
    """A row that does not say whose it is stands alone."""
    patients = as_category(table[name]).astype("str").fillna("(" + table[id_column] + ")")
    return Grouping(patients, f"{name} repeats", name, prior)


def recognise(table: pd.DataFrame, id_column: str, named: str | None, notes: list[str]) -> Grouping | None:
    """`named` is the user's patient column. If that is the id, the user says that it has a lesion suffix."""
    evidence = Evidence(table, id_column)
    if named and named != id_column:
        found = [by_column(table, named, id_column)]
    else:
        found = _confirmed_patterns(evidence, id_column, bool(named), notes)
    if copies := evidence.copies():
        ids = table[id_column]
        first = np.arange(len(table))
        for rows in copies:
            first[rows] = rows[0]
        example = listed(ids.iloc[copies[0]], 3)
        found.append(
            Grouping(ids.iloc[first].set_axis(ids.index), f"rows such as {example} are exact copies")
        )
    found = [grouping for grouping in found if grouping.sizes[0] > 1]
    return _united(found) if found else None


def candidates(evidence: Evidence, id_column: str) -> list[Grouping]:
    return [*_repeating_columns(evidence, id_column), *_cut_ids(evidence.table[id_column], evidence)]


def _confirmed_patterns(
    evidence: Evidence, id_column: str, insisted: bool, notes: list[str]
) -> list[Grouping]:
    possible = [g for g in candidates(evidence, id_column) if not _is_a_centre(g.patients, evidence)]
    confirmed = [g for g in possible if _is_confirmed(g, evidence)]
    likely = [g for g in possible if g.prior != Prior.POSSIBLE and g.plausible]
    if not confirmed and insisted:
        confirmed = [g for g in likely if not g.column]
    if not confirmed:
        if likely:
            notes.append(
                f"Each row counts as a patient: {likely[0].reason}, but the values do not show those rows to be "
                "one patient's. If they are, say so (--patient)."
            )
        return []
    confirmed = [g for g in confirmed if g.small] or confirmed
    if plain := [g for g in confirmed if g.prior != Prior.POSSIBLE]:
        return plain
    # Whatever is a patient's own repeats with the patient, so only the closest fit is the id.
    closest = max(confirmed, key=lambda g: evidence.likeness(g.groups).excess)
    # A numbered column may as well be a feature that a patient's rows share, so it keeps its own role.
    return [replace(closest, column=None) if (closest.column or "") in vocabulary.NAMELESS else closest]


def _is_confirmed(grouping: Grouping, evidence: Evidence) -> bool:
    if not grouping.plausible:
        return grouping.prior == Prior.NAMED and evidence.facts(grouping.groups, grouping.column).personal
    likeness = evidence.likeness(grouping.groups)
    close = likeness.z >= _PROOF and likeness.excess >= _CLOSE
    facts = evidence.facts(grouping.groups, grouping.column)
    if facts.strangers:
        return grouping.small and (close or (grouping.prior == Prior.NAMED and likeness.z >= _HINT))
    if grouping.prior == Prior.NAMED or facts.personal or close:
        return True
    if not grouping.small:
        return facts.shared and likeness.z >= _PROOF and likeness.excess >= _CLOSE / 2
    mostly_single = (grouping.sizes == 1).mean() > 0.5  # which centres are not
    return bool(mostly_single or facts.shared or likeness.z >= _HINT)


def _is_a_centre(patients: pd.Series, evidence: Evidence) -> bool:
    return any(
        evidence.table[name].nunique() == patients.nunique() == len(set(zip(patients, levels, strict=True)))
        for name in evidence.others
        if name in vocabulary.SCANNER
        for levels in [pd.factorize(evidence.table[name])[0]]
    )


def _repeating_columns(evidence: Evidence, id_column: str) -> Iterator[Grouping]:
    for name in evidence.others:
        values = evidence.table[name].dropna()
        distinct, rank = values.nunique(), vocabulary.ID.rank(name)
        named = rank in (0, 1) and vocabulary.words(name) not in ("study", "sample")
        if not 1 < distinct < len(values) or (is_number(values) and (values % 1).any()):
            continue
        if named:
            yield by_column(evidence.table, name, id_column)
            continue
        known = any(name in terms for terms in (*OTHER_ROLES, vocabulary.SCANNER, LESION))
        if known or volume_rank(name) is not None or distinct < _FEWEST_PATIENTS:
            continue
        if len(values) < len(evidence.table) / 2:
            continue
        if is_number(values):
            counts_up = values.iloc[0] in (0, 1) and values.diff().iloc[1:].isin([0, 1]).all()
            coded = counts_up or rank is not None
        else:
            texts = values.astype("str")
            if texts.str.match(DATE).any():
                continue
            coded = texts.str.fullmatch(r"\D*\d{2,}\S*").all() and texts.str.len().nunique() <= 2
            coded = (
                coded and distinct > len(values) / _USUAL_LESIONS and not texts.str.contains(r"[.,/]").any()
            )
        if coded:
            yield by_column(evidence.table, name, id_column, Prior.LIKELY)
        elif _stands_out(evidence.table[name], evidence):
            yield by_column(evidence.table, name, id_column, Prior.POSSIBLE)


def _stands_out(values: pd.Series, evidence: Evidence) -> bool:
    """Whether rows with the same value are alike beyond doubt."""
    groups, levels = pd.factorize(values, sort=True)
    groups[groups < 0] = len(levels) + np.arange((groups < 0).sum())
    sizes = np.bincount(groups)
    # A value that a crowd shares is a limit or a default, such as the end of follow-up.
    return bool(sizes.max() <= 4 * sizes.mean() + 4) and evidence.likeness(groups).z >= _PROOF


def _cut_ids(ids: pd.Series, evidence: Evidence) -> Iterator[Grouping]:
    names, seen = ids.tolist(), []
    glued = [_GLUED] if _end_in_a_count(names) else []
    for pattern in (*_STEMS, *glued, _ENDING):
        cut = re.compile(pattern).match
        stems = [match[1] if (match := cut(name[:200])) else name for name in names]
        if not 1 < len(set(stems)) < len(stems) or stems in seen:
            continue
        seen.append(stems)
        patients = pd.Series(stems, ids.index, dtype="str")
        several = patients.duplicated(keep=False)
        rests = pd.Series([name.replace(stem, "", 1) for name, stem in zip(names, stems, strict=True)])
        kinds = rests[several.to_numpy()].unique()
        recurring = rests.nunique() <= max(len(ids) / 4, patients.value_counts().max() + 1)
        if pattern != _ENDING and all(not kind or kind in LESION for kind in kinds[:100]):
            prior = Prior.NAMED
        elif pattern != _ENDING and recurring and not any(re.search(r"\d{3}", kind) for kind in kinds):
            prior = Prior.LIKELY
        elif _stands_out(patients, evidence):
            prior = Prior.POSSIBLE
        else:
            continue
        first = patients[several].iloc[0]
        reason = f"ids such as {listed(ids[patients == first].head(3))} share {first}"
        yield Grouping(patients, reason, prior=prior)


def _end_in_a_count(ids: list[str]) -> bool:
    """Running numbers end in every digit alike, even with gaps. A count of lesions seldom gets far."""
    if not all(len(name) > 1 and name[-2:].isdecimal() for name in ids) or len(ids) < _FEWEST_PATIENTS:
        return False
    digits, even = np.array([int(name[-1]) for name in ids]), np.arange(10)
    z = (even.mean() - digits.mean()) / even.std() * np.sqrt(len(digits))
    return bool(z >= _SKEWED and (digits > _USUAL_LESIONS).mean() < 0.1)


def _united(groupings: list[Grouping]) -> Grouping:
    """Rows are together if any grouping puts them together, and take their name from the first."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first = min(groupings, key=lambda g: (len(g.sizes), g.column is None))
    rows = np.arange(len(first.patients))
    leaders = [pd.Series(rows).groupby(g.groups).transform("first") for g in groupings]
    edges = np.tile(rows, len(groupings)), np.concatenate(leaders)
    count, groups = connected_components(coo_array((np.ones(len(edges[0])), edges), (len(rows), len(rows))))
    if count == len(first.sizes):
        return first
    reasons = dict.fromkeys(g.reason for g in groupings)
    return Grouping(first.patients.groupby(groups).transform("first"), ", and ".join(reasons))
