"""Puts a patient's rows side by side, where they are parts of one record: features, visits or sequences."""

import numpy as np
import pandas as pd

from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import counted, listed
from radiomics_core.cohort import vocabulary
from radiomics_core.cohort.choices import distinct
from radiomics_core.cohort.families import feature_family, volume_rank
from radiomics_core.cohort.levels import as_category, is_number
from radiomics_core.files.limits import check_shape
from radiomics_core.reading.patients import LESION

_VALUE = vocabulary.Terms(r"^(feature )?(values?|wert|valeur|valore?|waarde|值|値)$")
_CAPTK_NAMES, _CAPTK_SETTINGS = ("Modality", "ROILabel", "FeatureFamily", "Feature"), "Parameters"
_PAIRED = 10
_SEARCHED = 50  # columns at either end among which one that names the rows is looked for


def varying(table: pd.DataFrame, keys: list[str]) -> list[str]:
    """The columns that hold two different values for some patient. A blank is no value."""
    patients = table.groupby(keys, sort=False, dropna=False)
    numbers = [name for name, kind in table.dtypes.items() if kind == np.float64 and name not in keys]
    differs = (patients[numbers].max() > patients[numbers].min()).any().to_dict()
    others = [name for name in table if name not in differs and name not in keys]
    differs |= {name: patients[name].nunique().max() > 1 for name in others}
    return [name for name in table if differs.get(name)]


def _labels(table: pd.DataFrame, keys: list[str]) -> list[str]:
    """Columns of words or whole numbers with no blank, those with the fewest values first."""
    names = [n for n in table if n not in keys and not feature_family(n) and volume_rank(n) is None]
    names = [
        name
        for name in dict.fromkeys(names[:_SEARCHED] + names[-_SEARCHED:])
        if table[name].notna().all() and not (is_number(table[name]) and (table[name] % 1).any())
    ]
    return sorted(names, key=lambda name: table[name].nunique())


def naming_columns(table: pd.DataFrame, keys: list[str]) -> list[str]:
    """Those that tell apart the rows which share the keys, as a lesion's number or a sequence's name does."""
    return [name for name in _labels(table, keys) if not table.duplicated([*keys, name]).any()]


def spreadable_columns(table: pd.DataFrame, key: str) -> list[str]:
    """Those with a few levels that tell a patient's rows apart, alone or together with one other."""
    most = 2 * table[key].value_counts().max()
    few = [n for n in _labels(table, [key]) if table[n].nunique() <= most]
    few = varying(table[[key, *few]], [key])[:_PAIRED]
    if alone := naming_columns(table[[key, *few]], [key]):
        return alone
    return [name for name in few if naming_columns(table[[key, *few]], [key, name])]


def as_one_record(table: pd.DataFrame, key: str, label: str, notes: list[str]) -> pd.DataFrame:
    """Unchanged, unless the table has a row for each feature, or a patient's rows fill each other's blanks."""
    differing = varying(table, [key])
    if (wide := _from_long_form(table, key, differing, label, notes)) is not None:
        return wide
    visits = [name for name in differing if not name.startswith("redcap_")]
    if len(visits) > 1 or any(name in vocabulary.OUTCOME and "event" not in name.lower() for name in visits):
        return table
    if visits and (visits != differing or visits[0] not in naming_columns(table, [key])):
        return table
    rest = table.drop(columns=differing)
    filled = rest.notna()
    adds = (filled & (filled.groupby(table[key]).cumsum() == 1)).any(axis=1)
    if visits and adds[table[key].duplicated()].mean() <= 0.5:
        return table
    unused = f" {listed(differing)} only told them apart, and is left out." if differing else ""
    notes.append(f"{label}: each patient's rows fill one another's blanks, and were made one.{unused}")
    # Under its plain name, a PSA taken at month 12 would pass for one that was known at the start.
    at_first = filled[~table[key].duplicated()].any()
    later = {
        name: f"{_level_names(table[filled[name]].head(1), differing[:1]).iloc[0]}_{name}"
        for name in rest
        if differing and name in vocabulary.CLINICAL and name not in vocabulary.OUTCOME
        if filled[name].any() and not at_first[name]
    }
    combined = rest.groupby(key, sort=False, as_index=False).first()[rest.columns]
    return combined.set_axis(distinct([later.get(name, name) for name in rest]), axis=1)


def _from_long_form(
    table: pd.DataFrame, key: str, differing: list[str], label: str, notes: list[str]
) -> pd.DataFrame | None:
    numbers = [name for name in differing if is_number(table[name])]
    values = [n for n in numbers if n in _VALUE] or [n for n in numbers if (table[n] % 1).any()]
    if len(values) != 1:
        return None
    lesions = [n for n in differing if n in numbers or (n in LESION and n not in _CAPTK_NAMES)]
    keys = [key, *(name for name in lesions if name not in values)]
    words = [name for name in differing if name not in (*keys, *values)]
    parts = list(_CAPTK_NAMES) if set(_CAPTK_NAMES) <= set(table) else []
    for name in words:
        if name not in parts and table.duplicated([*keys, *parts]).any():
            parts.append(name)
    if not parts or table.duplicated([*keys, *parts]).any():
        return None
    names = _level_names(table, parts)
    if values[0] not in _VALUE and names.map(feature_family).notna().mean() <= 0.5:
        return None
    unused = [name for name in (*words, _CAPTK_SETTINGS) if name in table and name not in parts]
    wide = _widened(table.drop(columns=[*parts, *unused]), keys, names, {values[0]: "{}"}, label)
    notes.append(
        f"{label} has a row for each feature. {values[0]} became {counted(names.nunique(), 'column')}, "
        f"named by {listed(parts)}."
    )
    return wide


def spread(table: pd.DataFrame, key: str, by: list[str], label: str, notes: list[str]) -> pd.DataFrame:
    """Each feature, and whatever else differs between a patient's rows, gets a column for each level."""
    if key in by:
        raise InputError(f"{key} says whose each row is, so it cannot be spread into columns.")
    if blank := table[by].isna().all(axis=1).sum():
        raise InputError(
            f"{listed(by)} is blank in {counted(blank, 'row')} of {label}, so it cannot be spread."
        )
    keys = [key]
    if (twice := table.duplicated([key, *by])).any():
        # Several lesions, each in every sequence, stay several rows.
        keys += [name for name in naming_columns(table, [key, *by]) if table.duplicated([key, name]).any()][
            :1
        ]
        if len(keys) == 1:
            raise InputError(
                f"{table[key][twice].iloc[0]} has several rows with the same {listed(by)} in {label}, "
                "so that does not tell a patient's rows apart."
            )
    levels, rest = _level_names(table, by), table.drop(columns=by)
    differing = set(varying(rest, keys))
    moved = [
        n for n in rest if n in differing or (feature_family(n) and n not in keys and is_number(rest[n]))
    ]
    wide = _widened(rest, keys, levels, {name: "{}_" + name for name in moved}, label)
    first = levels.value_counts(sort=False).idxmax()
    done = f"{label}: the rows for {listed(levels.unique())} ({listed(by)}) were spread into columns."
    # A name as plain as 'volume' is no longer known for one with a level before it.
    plain = [
        name for name in moved if volume_rank(name) is not None and volume_rank(f"{first}_{name}") is None
    ]
    notes.append(done + (f" {listed(plain)} is that of {first}." if plain else ""))
    return wide.rename(columns={f"{first}_{name}": name for name in plain})


def _level_names(table: pd.DataFrame, names: list[str]) -> pd.Series:
    parts = [
        (name if is_number(table[name]) else "") + as_category(table[name]).astype("str") for name in names
    ]
    return pd.Series(
        ["_".join(part for part in row if pd.notna(part)) for row in zip(*parts, strict=True)],
        table.index,
        dtype="str",
    )


def _widened(
    table: pd.DataFrame, keys: list[str], levels: pd.Series, moved: dict[str, str], label: str
) -> pd.DataFrame:
    """`moved` gives each column's new name, with {} for the level."""
    patients = table.drop(columns=list(moved)).groupby(keys, sort=False, dropna=False, as_index=False)
    check_shape(f"{label}, spread into columns,", patients.ngroups, len(moved) * levels.nunique())
    kept = patients.first()[[name for name in table if name not in moved]]
    blocks, names = [kept], list(kept)
    for level, rows in table[list(moved)].set_axis(patients.ngroup()).groupby(levels.to_numpy(), sort=False):
        filled = rows.loc[:, rows.notna().any()]
        blocks.append(filled.reindex(kept.index))
        names += [moved[name].replace("{}", level, 1) for name in filled]
    return pd.concat(blocks, axis=1).set_axis(distinct(names), axis=1).copy()
