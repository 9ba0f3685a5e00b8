"""From the baseline's own columns to terms that can share one prior."""

from functools import lru_cache

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort.ordering import ranks_of
from radiomics_core.models.design import Variable

# In units of a standardised number. With the first, a 50:50 split counts as much as a number does.
_LEVEL_SCALE = np.sqrt(2)
# Stages, grades and the volume mostly act in one direction, so their sum is a further term.
_SEVERITY_SCALE = 2.0


def coding_of(
    variables: list[Variable], centred: Floats, means: Floats, unordered: tuple[str, ...]
) -> Floats:
    """A row for each column, and a column for each term: a number or trend with an SD of 1, or a level."""
    coding = np.zeros((len(means), len(means) + len(variables)))
    numbers, severe, row, term = [], [], 0, 0
    for variable in variables:
        own, is_trend = _terms(variable, variable.name not in unordered)
        rows = slice(row, row + len(own))
        coding[rows, term : term + own.shape[1]] = own
        if is_trend:
            _centre_unplaced(coding[rows, term : term + own.shape[1]], means[rows])
        if is_trend or not variable.levels:
            numbers.append(term)
        if is_trend or variable.kind == "volume":
            severe.append(term)
        row, term = rows.stop, term + own.shape[1]
    spread = (centred @ coding[:, :term]).std(0)
    scale = np.where(spread > 0, _LEVEL_SCALE, 0.0)
    scale[numbers] = 1 / np.where(spread[numbers] > 0, spread[numbers], np.inf)
    coding = coding[:, :term] * scale
    if len(severe) < 2:
        return coding
    return np.column_stack([coding, _SEVERITY_SCALE * coding[:, severe].sum(1)])


@lru_cache(maxsize=1024)
def _terms(variable: Variable, may_be_trend: bool) -> tuple[Floats, bool]:
    """Every level has a term, the reference too, so that the choice of reference changes nothing."""
    if not variable.levels:
        return np.eye(len(variable.columns)), False
    terms = np.eye(len(variable.levels))
    ranks = ranks_of(variable.name, variable.levels) if may_be_trend else None
    if ranks:
        places = np.array(ranks, float)
        terms = np.column_stack([np.nan_to_num(places), terms[:, np.isnan(places)]])
    return terms[1:] - terms[0], ranks is not None


def _centre_unplaced(terms: Floats, shares: Floats) -> None:
    """A level with no place, such as "unknown", is average on the trend, beside its own term."""
    every = np.vstack([np.zeros(terms.shape[1]), terms])
    unplaced = (every[:, 1:] - every[:, 1:].min(0)).sum(1)
    weights = (np.append(1 - shares.sum(), shares) + 1e-9) * (1 - unplaced)
    places = np.where(unplaced > 0, every[:, 0] @ weights / weights.sum(), every[:, 0])
    terms[:, 0] = places[1:] - places[0]
