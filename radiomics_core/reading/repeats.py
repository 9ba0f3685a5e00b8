"""Makes one row of a patient's several lesions or time points."""

import pandas as pd

from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort.choices import Choices
from radiomics_core.cohort.families import feature_family
from radiomics_core.cohort.levels import is_number
from radiomics_core.cohort.spec import CohortSpec, Undecided
from radiomics_core.cohort.vocabulary import OUTCOME
from radiomics_core.reading.roles import choose_volume

_FEW_VALUES = 10
_OPTIONS = "largest, first, mean or separate"


def one_row_each(
    table: pd.DataFrame, id_column: str, label: str, spec: CohortSpec, notes: list[str]
) -> pd.DataFrame:
    if table[id_column].is_unique:
        return table
    copies = (
        table[table[id_column].duplicated(keep=False)].duplicated().reindex(table.index, fill_value=False)
    )
    if copies.any():
        notes.append(f"{label}: dropped {counted(copies.sum(), 'row')} that only repeated another row.")
        table = table[~copies]
    ids = table[id_column]
    repeated = ids[ids.duplicated()].unique()
    if not len(repeated):
        return table.reset_index(drop=True)
    several = f"several rows for {counted(len(repeated), 'patient')}"
    if spec.repeated is None:
        raise Undecided("repeated", f"{label} has {several} in {id_column}: {listed(repeated, 4)}.", _OPTIONS)
    patients = table.groupby(id_column, sort=False)
    if spec.repeated == "separate":
        notes.append(
            f"{label} has {several}. Each row counts as a patient; if some are one person, AUCs will flatter."
        )
        ids = ids.mask(ids.isin(repeated), ids + " (row " + (patients.cumcount() + 1).astype("str") + ")")
        return table.assign(**{id_column: ids}).reset_index(drop=True)
    if spec.repeated == "largest":
        own = spec if Choices(table.columns).find(spec.volume or "") else spec.replace(volume=None)
        volume = choose_volume(table, list(table), own)
        if volume is None:
            problem = f"{label} has {several}, and no volume column (--volume) to tell the largest by."
            raise Undecided("repeated", problem, "first or mean")
        rows = table.loc[table[volume].fillna(-float("inf")).groupby(ids, sort=False).idxmax()]
        done = f"the one with the largest {volume} was kept"
    else:
        rows, done = table[~ids.duplicated()], "the first was kept"
    if spec.repeated == "mean":
        measures = [name for name, column in table.items() if _is_measure(name, column)]
        means = patients[measures].mean().set_axis(rows.index)
        rows = pd.concat([rows.drop(columns=measures), means], axis=1)[table.columns]
        done = "measurements were averaged, and categories and codes come from the first"
    notes.append(f"{label} has {several}: {done}.")
    outcomes = [name for name in table if name in OUTCOME or name == spec.outcome]
    if differing := [name for name in outcomes if name != id_column and patients[name].nunique().max() > 1]:
        notes.append(f"{label}: the rows of one patient disagree in {listed(differing)}. Check them.")
    return rows.reset_index(drop=True)


def _is_measure(name: str, column: pd.Series) -> bool:
    if not is_number(column):
        return False
    coded = column.nunique() <= min(_FEW_VALUES, max(2, len(column) / 2)) and not (column % 1).any()
    return bool(feature_family(name)) or not coded
