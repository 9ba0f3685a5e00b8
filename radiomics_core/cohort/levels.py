"""Categories: their order, and the user's merges and reference levels."""

import numpy as np
import pandas as pd

from radiomics_core.base.phrases import listed
from radiomics_core.cohort.choices import Choices, natural_key
from radiomics_core.cohort.cohort import UNKNOWN
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.cohort.vocabulary import NO


def is_number(column: pd.Series) -> bool:
    return column.dtype == np.float64


def as_category(column: pd.Series) -> pd.Series:
    """Levels are text. A level that says 'no' comes first, then the rest in natural order."""
    if column.dtype == "category":
        return column.cat.remove_unused_categories()
    if is_number(column):
        codes, numbers = pd.factorize(column.to_numpy())
        texts = np.array([*(f"{number + 0:.15g}" for number in numbers), None], object)
        column = pd.Series(texts[codes], column.index, dtype="str", name=column.name)
    levels = sorted(
        column.dropna().unique(), key=lambda x: (x.casefold() not in NO - {"0"}, natural_key(x), x)
    )
    return column.astype(pd.CategoricalDtype(pd.Index(levels, dtype="str")))


def levels_of(column: pd.Series) -> Choices:
    return Choices(as_category(column).cat.categories, f"level of {column.name}")


def with_unknown(column: pd.Series) -> pd.Series:
    """As a category whose blanks, if it has any, are the level 'unknown'."""
    category = as_category(column)
    if not category.hasnans:
        return category
    return category.cat.set_categories(category.cat.categories.union([UNKNOWN], sort=False)).fillna(UNKNOWN)


def merged_levels(table: pd.DataFrame, spec: CohortSpec) -> dict[str, dict[str, str]]:
    renames: dict[str, dict[str, str]] = {}
    for key, new in spec.merge.items():
        name, old = Choices(table.columns).split(key, ":")
        renames.setdefault(name, {}).update(
            dict.fromkeys(levels_of(with_unknown(table[name])).several(old.split("|"), "|"), new)
        )
    return renames


def edit_levels(table: pd.DataFrame, spec: CohortSpec, notes: list[str]) -> pd.DataFrame:
    columns = Choices(table.columns)
    edited = {name: as_category(table[name]) for name in columns.several(spec.categorical)}
    for name, rename in merged_levels(table, spec).items():
        column = with_unknown(table[name]) if UNKNOWN in rename else as_category(table[name])
        merged = {level: rename.get(level, level) for level in column.cat.categories}
        order = pd.CategoricalDtype(pd.Index(dict.fromkeys(merged.values()), dtype="str"))
        edited[name] = column.astype("str").map(merged).astype(order)
        for new in dict.fromkeys(rename.values()):
            notes.append(f"{name}: {new} stands for {listed(old for old in merged if merged[old] == new)}.")
    for name, level in columns.pairs(spec.reference).items():
        column = as_category(edited.get(name, table[name]))
        first = levels_of(column).one(level)
        edited[name] = column.cat.reorder_categories([first, *column.cat.categories.drop(first)])
    return with_columns(table, edited)


def with_columns(table: pd.DataFrame, columns: dict[str, pd.Series]) -> pd.DataFrame:
    """Replaces or appends columns in one step, so that a wide table stays in one block."""
    if not columns:
        return table
    order = list(dict.fromkeys([*table.columns, *columns]))
    return pd.concat([table.drop(columns=list(columns), errors="ignore"), pd.DataFrame(columns)], axis=1)[
        order
    ]
