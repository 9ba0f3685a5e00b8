"""What the values say about rows that may be one patient's: whether they are alike, the same, or strangers."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.levels import is_number

_SAMPLED = 60  # columns, so that a wide table takes no longer than a narrow one
_FEW_VALUES = 10
_FOLLOWED_YEARS = 5  # by which one patient's ages at two scans may differ
_AGE = vocabulary.Terms(r"age|alter|edad|eta|idade|leeftijd|alder|wiek|vek|yas|возраст|年龄|年齢|나이")
_SEX = vocabulary.Terms(r"sex[eo]?|gender|geschlecht|geslacht|sesso|genero|płec|cinsiyet|пол|性别|性別|성별")


@dataclass(frozen=True)
class Likeness:
    excess: float  # about the correlation of two rows in a group, less that of rows in neighbouring groups
    z: float


@dataclass(frozen=True)
class Facts:
    """What the columns other than the features do within groups."""

    strangers: bool  # age or sex differs as it does between people
    personal: bool  # an age, a follow-up time or the outcome stays the same
    shared: bool  # some column stays the same, as a hospital's might too


class Evidence:
    """`groups` gives each row's group as a number from 0, in the order of the groups' names."""

    def __init__(self, table: pd.DataFrame, id_column: str) -> None:
        self.table = table
        numbers = [name for name, kind in table.dtypes.items() if kind == np.float64]
        self._features = [name for name in numbers if feature_family(name)]
        if len(self._features) < 3:
            fractions = (table[numbers].head(200) % 1 > 0).any()
            self._features = [n for n in fractions.index[fractions] if n not in vocabulary.CLINICAL]
        taken = {id_column, *self._features}
        others = [name for name in table if name not in taken and not feature_family(name)]
        self.others = list(dict.fromkeys(others[:_SAMPLED] + others[-_SAMPLED:]))

    @cached_property
    def _sample(self) -> pd.DataFrame:
        return self.table[self._features[:: len(self._features) // _SAMPLED + 1]]

    @cached_property
    def _directions(self) -> Floats:
        """Rows of length 1, from ranks. Features that only repeat each other count as little more than one."""
        ranks = self._sample.rank()
        scores = ((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy(float)
        variances, axes = np.linalg.eigh(scores.T @ scores / len(scores))
        scores = scores @ axes / np.sqrt(variances + 1)
        return scores / np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-12)

    def likeness(self, groups: Ints) -> Likeness:
        """Neighbours are the yardstick, because near ids share a centre and near amounts share a size."""
        rows, sizes = self._directions, np.bincount(groups)
        sums = pd.DataFrame(rows).groupby(groups).sum().to_numpy()
        inside = (sums**2).sum() - (rows**2).sum()
        pairs = (sizes * (sizes - 1)).sum() / 2
        neighbours = (sizes[1:] * sizes[:-1]).sum()
        variance = ((rows.T @ rows) ** 2).sum() / len(rows) ** 2 - 1 / len(rows)  # of two strangers' product
        if not pairs or not neighbours or variance <= 0:
            return Likeness(0, 0)
        excess = inside / 2 / pairs - (sums[1:] * sums[:-1]).sum() / neighbours
        return Likeness(excess, excess / np.sqrt(variance * (1 / pairs + 1 / neighbours)))

    def facts(self, groups: Ints, skipped: str | None) -> Facts:
        order = np.argsort(groups, kind="stable")
        together = groups[order][1:] == groups[order][:-1]
        pairs = order[1:][together], order[:-1][together]
        strangers = personal = shared = False
        for name in self.others:
            column = self.table[name]
            if name == skipped or name in vocabulary.SCANNER or name in vocabulary.ACQUISITION:
                continue
            codes, levels = pd.factorize(column)
            known = (codes[pairs[0]] >= 0) & (codes[pairs[1]] >= 0)
            one, other = pairs[0][known], pairs[1][known]
            if not known.any() or len(levels) < 2:
                continue
            chance, differing = _chance_of_a_tie(codes), (codes[one] != codes[other]).mean()
            if differing <= (1 - chance) / 10 and chance ** len(one) < 1e-3:
                shared = True
                varied = is_number(column) and len(levels) > _FEW_VALUES and name not in vocabulary.IDENTIFIER
                personal |= varied or any(name in terms for terms in (_AGE, _SEX, vocabulary.OUTCOME))
            elif name in _AGE and is_number(column):
                ages = column.to_numpy()
                strangers |= bool((abs(ages[one] - ages[other]) > _FOLLOWED_YEARS).mean() > 1 / 3)
            elif name in _SEX:
                strangers |= bool(differing > (1 - chance) / 2)
        return Facts(strangers, personal, shared)

    def copies(self) -> list[list[int]]:
        """Sets of rows whose features are all the same, where that cannot be chance."""
        if len(self._features) < 3:
            return []
        repeats = pd.util.hash_pandas_object(self._sample, index=False)
        suspects = np.flatnonzero(repeats.duplicated(keep=False))
        if not len(suspects):
            return []
        originals = self._sample[~repeats.duplicated()]
        surprise = np.array([-np.log(_chance_of_a_tie(pd.factorize(c)[0])) for _, c in originals.items()])
        # Blanks and zeros are what a failed extraction leaves, for any patient.
        telling = self._sample.iloc[suspects].fillna(0).to_numpy() != 0
        suspects = suspects[telling @ surprise > np.log(100 * len(originals) ** 2)]
        same = defaultdict(list)
        for row, values in zip(suspects, self.table.iloc[suspects][self._features].to_numpy(), strict=True):
            same[np.nan_to_num(values).tobytes()].append(row)
        return [rows for rows in same.values() if len(rows) > 1]


def _chance_of_a_tie(codes: Ints) -> float:
    counts = np.bincount(codes[codes >= 0])
    return float(((counts / counts.sum()) ** 2).sum()) if len(counts) else 1.0
