"""Proposes each column's role. What is not recognised is unassigned, and so not used."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.cohort import CLINICAL, IGNORED, RADIOMIC, UNASSIGNED
from radiomics_core.cohort.families import is_known_feature, volume_rank
from radiomics_core.cohort.levels import is_number
from radiomics_core.reading.block import feature_block
from radiomics_core.reading.ids import DATE
from radiomics_core.reading.strays import filled_by_outcome, strays

MOST_LEVELS = 200  # of a clinical variable
_FEW_VALUES, _FEW_LEVELS = 10, 20
_FOLLOW_UP, _IDENTIFIER = "Follow-up, a date or another endpoint", "Identifier or remark"
_BOOKKEEPING = "Bookkeeping of a database"
_FORM_STATES = ({0, 1, 2}, {"Incomplete", "Unverified", "Complete"})  # REDCap's
_FEWEST_AT_A_VISIT = 3  # features
NEVER_GUESSED = {
    "Scanner or acquisition setting": vocabulary.IMAGING,
    _FOLLOW_UP: vocabulary.ENDPOINTS,
    "Divides the patients into sets": vocabulary.SETS,
    _IDENTIFIER: vocabulary.LABELS,
    _BOOKKEEPING: vocabulary.RECORDS,
}


class Proposal(NamedTuple):
    role: str
    reason: str = ""  # why it is no predictor


_UNKNOWN = Proposal(UNASSIGNED, "Its name is not recognised")
_PARTLY_KNOWN = Proposal(UNASSIGNED, "Part of its name suggests follow-up, an identifier or a setting")


def propose_roles(
    table: pd.DataFrame,
    taken: set[str],
    barred: Mapping[str, str],
    files: Sequence[Sequence[str]],
    events: Floats | None,
    synthetic: bool,
) -> dict[str, Proposal]:
    """For each column that is not `taken`. `files` are the column names of each joined table."""
    features = _known_features(list(table.columns))
    proposals = {
        name: Proposal(IGNORED, barred[name])
        if name in barred
        else _on_its_own(name, column, name in features)
        for name, column in table.items()
        if name not in taken
    }
    if synthetic:
        proposals |= {name: Proposal(CLINICAL) for name in vocabulary.DEMO_CLINICAL if name in proposals}
    block = feature_block(table, _runs(table, proposals, files))
    members = [name for name in proposals if name in block]
    unnamed = [name for name in members if proposals[name] == _UNKNOWN]
    proposals |= dict.fromkeys(unnamed, Proposal(RADIOMIC))
    if doubtful := {name for name in unnamed if name not in vocabulary.STATISTICS}:
        proposals |= {
            name: Proposal(UNASSIGNED, why) for name, why in strays(table[members], doubtful).items()
        }
    if events is not None:
        clinical = [name for name, proposal in proposals.items() if proposal.role in (CLINICAL, UNASSIGNED)]
        telling = filled_by_outcome(table[list(dict.fromkeys(unnamed + clinical))], events)
        proposals |= dict.fromkeys(telling, Proposal(UNASSIGNED, "Filled in for one outcome only"))
    return proposals


def _known_features(names: list[str]) -> set[str]:
    """A word of follow-up belongs to a feature's name only where several share it, as those of a later scan do."""
    later = {name: vocabulary.ENDPOINTS.mentioned(name) for name in names if is_known_feature(name)}
    sharing = Counter(later.values())
    return {name for name, words in later.items() if not words or sharing[words] >= _FEWEST_AT_A_VISIT}


def _runs(
    table: pd.DataFrame, proposals: Mapping[str, Proposal], files: Sequence[Sequence[str]]
) -> list[list[str]]:
    """Stretches of numbers that may be features. A column that is ignored, or may have to be, does not end one."""
    home = {name: number for number, names in reversed(list(enumerate(files))) for name in names}
    runs: list[list[str]] = [[]]
    for name, kind in table.dtypes.items():
        proposal = proposals.get(name)
        if proposal in (_UNKNOWN, Proposal(RADIOMIC)) and kind == np.float64:
            if runs[-1] and home.get(name) != home.get(runs[-1][-1]):
                runs.append([])
            runs[-1].append(name)
        elif runs[-1] and not (proposal and (proposal.role == IGNORED or proposal == _PARTLY_KNOWN)):
            runs.append([])
    return runs


def _on_its_own(name: str, column: pd.Series, feature: bool) -> Proposal:
    number = is_number(column)
    values = column.to_numpy() if number else column.dropna().to_numpy()
    values = values[~np.isnan(values)] if number else values
    if not len(values):
        return Proposal(IGNORED, "Empty")
    if feature and column.dtype != "category":
        if number:
            return Proposal(RADIOMIC)
        if name not in vocabulary.CLINICAL and any(character.isdigit() for character in str(values[0])):
            return Proposal(IGNORED, "Not one number per patient")
    if number and name in vocabulary.NAMELESS:
        return _UNKNOWN
    distinct = len(pd.unique(values))
    # Features have free names too ('Id'), but identifiers are seldom fractions.
    measured = number and distinct > _FEW_VALUES and bool((values % 1).any())
    suggested = [reason for reason, topic in NEVER_GUESSED.items() if topic.mentioned(name)]
    if measured and (vocabulary.LABELS.mentioned(name) == {"id"} or vocabulary.LABELS.explains(name)):
        suggested.remove(_IDENTIFIER)
    for reason in suggested:
        if _is_wholly(reason, name, values):
            return Proposal(IGNORED, reason)
    if number:
        if len(values) > _FEW_VALUES and (np.diff(values) == 1).all():
            return Proposal(IGNORED, _IDENTIFIER)
    elif column.astype("str").str.match(DATE).sum() > len(values) / 2:
        return Proposal(IGNORED, _FOLLOW_UP)
    elif distinct > MOST_LEVELS or distinct == len(values) > _FEW_VALUES:
        return Proposal(IGNORED, "Too many different texts for a category")
    elif distinct > _FEW_LEVELS:
        return Proposal(UNASSIGNED, f"It has {distinct} different texts")
    if distinct == 1 and len(values) == len(column) > 1:
        return Proposal(IGNORED, "The same for every patient")
    if suggested:
        return _PARTLY_KNOWN
    if vocabulary.known_beforehand(name):
        return Proposal(CLINICAL)
    if name in vocabulary.TREATMENT:
        return Proposal(UNASSIGNED, "A treatment, which may come after the prediction")
    return Proposal(RADIOMIC) if number and volume_rank(name) is not None else _UNKNOWN


def _is_wholly(reason: str, name: str, values: np.ndarray) -> bool:
    """One word must not decide, since to ignore a baseline variable unasked favours radiomics."""
    if reason == _BOOKKEEPING and name.endswith("_complete"):
        levels = set(values)
        return bool(levels & {2, "Complete"}) and any(levels <= states for states in _FORM_STATES)
    moment = re.sub(r".* at ", "", vocabulary.words(name))
    if reason == _FOLLOW_UP and moment in vocabulary.OUTCOME:  # whatever is measured at an endpoint
        name = moment
    return NEVER_GUESSED[reason].explains(name)
