"""Makes one row of a patient's several lesions or time points, or asks how."""

import pandas as pd

from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.levels import is_number, with_columns
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.cohort.vocabulary import OUTCOME
from radiomics_core.reading.patients import LESION
from radiomics_core.reading.reshape import spreadable_columns, varying
from radiomics_core.reading.roles import choose_volume

MERGING = ("largest", "first", "mean", "weighted-mean")
_FEW_VALUES = 10


class SeveralRows(Undecided):
    """`column` repeats. `spreadable` are the columns that may name a sequence, a region or a time point."""

    def __init__(self, table: pd.DataFrame, column: str, label: str) -> None:
        ids = table[column]
        self.column = column
        self.spreadable = spreadable_columns(table, column)
        repeated = ids[ids.duplicated()].unique()
        options = (
            f"{', '.join(MERGING)} or separate (they are different people), "
            f"or analyse each row as a lesion with --patient {_quoted(column)}"
        )
        if name := next((name for name in self.spreadable if name not in LESION), None):
            options += f", or give each {name} its own columns with --spread {_quoted(name)}"
        problem = f"{label} has {_several(ids)} in {column}: {listed(repeated, 4)}."
        super().__init__("repeated", problem, options)


def _quoted(name: str) -> str:
    return name if name.isidentifier() else f'"{name}"'


def _several(ids: pd.Series) -> str:
    return f"several rows for {counted(ids[ids.duplicated()].nunique(), 'patient')}"


def without_copies(table: pd.DataFrame, key: str, label: str, notes: list[str]) -> pd.DataFrame:
    copies = table[table[key].duplicated(keep=False)].duplicated().reindex(table.index, fill_value=False)
    if copies.any():
        notes.append(f"{label}: dropped {counted(copies.sum(), 'row')} that only repeated another row.")
    return table[~copies].reset_index(drop=True)


def numbered_apart(ids: pd.Series) -> pd.Series:
    rows = (ids.groupby(ids, sort=False).cumcount() + 1).astype("str")
    return ids.mask(ids.duplicated(keep=False), ids + " (row " + rows + ")")


def as_strangers(table: pd.DataFrame, key: str, label: str, notes: list[str]) -> pd.DataFrame:
    notes.append(
        f"{label} has {_several(table[key])}. Each row counts as a patient; "
        "if some are one person, AUCs will flatter."
    )
    return with_columns(table, {key: numbered_apart(table[key])})


def one_row_each(
    table: pd.DataFrame, key: str, label: str, spec: CohortSpec, notes: list[str]
) -> pd.DataFrame:
    """By `spec.repeated`. What is the same in all of a patient's rows that have it stays as it is."""
    ids, differing = table[key], varying(table, [key])
    chosen, done = table.index[~ids.duplicated()], "the first was kept"
    measures = [name for name in differing if _is_measure(name, table[name])]
    merged = pd.DataFrame()
    if spec.repeated == "largest":
        volume = _volume(table, key, label, spec)
        chosen = table[volume].fillna(-float("inf")).groupby(ids, sort=False).idxmax()
        done = f"the one with the largest {volume} was kept"
    elif spec.repeated == "mean":
        merged = table[measures].groupby(ids, sort=False).mean()
        done = "measurements were averaged, and categories and codes come from the first"
    elif spec.repeated == "weighted-mean":
        merged, done = _weighted_means(table, ids, measures, _volume(table, key, label, spec))
    changing = {key, *differing, *merged}
    facts = [name for name in table if name not in changing and not feature_family(name)]
    parts = [merged, table[facts].groupby(ids, sort=False).first()]
    rows = table.loc[chosen].drop(columns=[*merged, *facts])
    parts = [part.reset_index(drop=True) for part in (rows, *parts)]
    notes.append(f"{label} has {_several(ids)}: {done}.")
    if outcomes := [n for n in differing if n in OUTCOME or Choices([n]).find(spec.outcome or "")]:
        notes.append(f"{label}: the rows of one patient disagree in {listed(outcomes)}. Check them.")
    return pd.concat(parts, axis=1)[table.columns]


def _volume(table: pd.DataFrame, key: str, label: str, spec: CohortSpec) -> str:
    own = spec if Choices(table.columns).find(spec.volume or "") else spec.replace(volume=None)
    volume = choose_volume(table, list(table), own)
    if volume is None:
        problem = f"{label} has {_several(table[key])}, and no volume column (--volume) to compare them by."
        raise Undecided("repeated", problem, "first or mean")
    return volume


def _weighted_means(
    table: pd.DataFrame, ids: pd.Series, measures: list[str], volume: str
) -> tuple[pd.DataFrame, str]:
    """Volumes add up to the patient's tumour burden: a volume weighted by itself would measure nothing."""
    patients = table.groupby(ids, sort=False)
    volumes = [name for name in table if name == volume or volume_rank(name) is not None]
    # One that is the same for all of a patient's lesions is the patient's total already.
    volumes = [
        name
        for name in volumes
        if is_number(table[name]) and (feature_family(name) or patients[name].nunique().max() > 1)
    ]
    known = (table[volume] >= 0).groupby(ids).transform("all") & (patients[volume].transform("sum") > 0)
    weights = table[volume].where(known, 1)
    shares = weights / weights.groupby(ids).transform("sum")
    values = table[[name for name in measures if name not in volumes]]
    sums = values.mul(shares, axis=0).groupby(ids, sort=False).sum()
    means = sums / values.notna().mul(shares, axis=0).groupby(ids, sort=False).sum()
    done = f"measurements were averaged with {volume} as the weight, and categories and codes come from the first"
    if volumes:
        done += f". {listed(volumes)} is the sum over the lesions"
    if lacking := ids[~known & ids.duplicated()].nunique():
        done += f". A volume is missing for {counted(lacking, 'patient')}, whose lesions weigh the same"
    return pd.concat([means, patients[volumes].sum(skipna=False)], axis=1), done


def _is_measure(name: str, column: pd.Series) -> bool:
    if not is_number(column):
        return False
    if feature_family(name):
        return True
    return column.nunique() > min(_FEW_VALUES, max(2, len(column) / 2)) or bool((column % 1).any())
