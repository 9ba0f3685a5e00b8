"""Proposes each column's role. What is not recognised is unassigned, and so not used."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.cohort import CLINICAL, IGNORED, RADIOMIC, UNASSIGNED
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.levels import is_number
from radiomics_core.reading.block import feature_block
from radiomics_core.reading.strays import filled_by_outcome, strays

MOST_LEVELS = 200  # of a clinical variable
_FEW_VALUES, _FEW_LEVELS = 10, 20
_FOLLOW_UP, _IDENTIFIER = "Follow-up, a date or another endpoint", "Identifier or remark"
NEVER_GUESSED = {
    "Scanner or acquisition setting": (vocabulary.SCANNER, vocabulary.ACQUISITION),
    _FOLLOW_UP: (vocabulary.FOLLOW_UP, vocabulary.OUTCOME),
    "Divides the patients into sets": (vocabulary.SPLIT,),
    _IDENTIFIER: (vocabulary.ID, vocabulary.IDENTIFIER),
    "Bookkeeping of a database": (vocabulary.BOOKKEEPING,),
}


class Proposal(NamedTuple):
    role: str
    reason: str = ""  # why it is no predictor


_UNKNOWN = Proposal(UNASSIGNED, "Its name is not recognised")


def propose_roles(
    table: pd.DataFrame,
    taken: set[str],
    barred: Mapping[str, str],
    files: Sequence[Sequence[str]],
    events: Floats | None,
    synthetic: bool,
) -> dict[str, Proposal]:
    """For each column that is not `taken`. `files` are the column names of each joined table."""
    proposals = {
        name: Proposal(IGNORED, barred[name]) if name in barred else _on_its_own(name, column)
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


def _runs(
    table: pd.DataFrame, proposals: Mapping[str, Proposal], files: Sequence[Sequence[str]]
) -> list[list[str]]:
    """Stretches of numbers that may be features. A column that is ignored does not end one."""
    home = {name: number for number, names in reversed(list(enumerate(files))) for name in names}
    runs: list[list[str]] = [[]]
    for name, kind in table.dtypes.items():
        proposal = proposals.get(name)
        if proposal in (_UNKNOWN, Proposal(RADIOMIC)) and kind == np.float64:
            if runs[-1] and home.get(name) != home.get(runs[-1][-1]):
                runs.append([])
            runs[-1].append(name)
        elif runs[-1] and not (proposal and proposal.role == IGNORED):
            runs.append([])
    return runs


def _on_its_own(name: str, column: pd.Series) -> Proposal:
    number = is_number(column)
    values = column.to_numpy() if number else column.dropna().to_numpy()
    values = values[~np.isnan(values)] if number else values
    if not len(values):
        return Proposal(IGNORED, "Empty")
    if feature_family(name) and column.dtype != "category":
        if number:
            return Proposal(RADIOMIC)
        if name not in vocabulary.CLINICAL and any(character.isdigit() for character in str(values[0])):
            return Proposal(IGNORED, "Not one number per patient")
    if number and name in vocabulary.NAMELESS:
        return _UNKNOWN
    distinct = len(pd.unique(values))
    # Features have free names too ('Id'), but identifiers are seldom fractions.
    measured = number and distinct > _FEW_VALUES and bool((values % 1).any())
    for reason, vocabularies in NEVER_GUESSED.items():
        if any(name in terms for terms in vocabularies) and not (measured and vocabulary.ID in vocabularies):
            return Proposal(IGNORED, reason)
    if number:
        if len(values) > _FEW_VALUES and (np.diff(values) == 1).all():
            return Proposal(IGNORED, _IDENTIFIER)
    elif column.astype("str").str.match(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b").sum() > len(values) / 2:
        return Proposal(IGNORED, _FOLLOW_UP)
    elif distinct > MOST_LEVELS or distinct == len(values) > _FEW_VALUES:
        return Proposal(IGNORED, "Too many different texts for a category")
    elif distinct > _FEW_LEVELS:
        return Proposal(UNASSIGNED, f"It has {distinct} different texts")
    if distinct == 1 and len(values) == len(column) > 1:
        return Proposal(IGNORED, "The same for every patient")
    if vocabulary.known_beforehand(name):
        return Proposal(CLINICAL)
    if name in vocabulary.TREATMENT:
        return Proposal(UNASSIGNED, "A treatment, which may come after the prediction")
    return Proposal(RADIOMIC) if number and volume_rank(name) is not None else _UNKNOWN
