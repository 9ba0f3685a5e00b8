"""A Cohort on the disk: its table as Parquet, and the rest as JSON."""

from io import BytesIO
from typing import Any

import pandas as pd

from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort, Exclusion, Roles


class _Description(Record):
    roles: Roles
    name: str
    exclusions: tuple[Exclusion, ...]
    notes: tuple[str, ...]
    synthetic: bool
    merged_levels: dict[str, dict[str, str]]
    levels: dict[str, list[str]]  # Parquet can lose the levels that no patient has


def describe(cohort: Cohort) -> bytes:
    categorical = cohort.table.select_dtypes("category")
    levels = {name: list(column.cat.categories) for name, column in categorical.items()}
    parts = {name: getattr(cohort, name) for name in _Description.model_fields if name != "levels"}
    return _Description(levels=levels, **parts).model_dump_json().encode()


def to_parquet(cohort: Cohort) -> bytes:
    return cohort.table.to_parquet(index=False)


def read_cohort(parquet: bytes, description: bytes, name: str) -> Cohort:
    parts: dict[str, Any] = dict(_Description.model_validate_json(description))
    table = pd.read_parquet(BytesIO(parquet))
    for column, levels in parts.pop("levels").items():
        table[column] = pd.Categorical(table[column].astype("str"), pd.Index(levels, dtype="str"))
    parts["name"] = name
    return Cohort(table, **parts)
