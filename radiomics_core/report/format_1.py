"""What sets the first release's settings file apart."""

import hashlib
from typing import Any

import numpy as np

from radiomics_core.cohort.cohort import Cohort


def upgraded(content: dict[str, Any]) -> dict[str, Any]:
    """It keeps its `version`, which says what form its digest has."""
    for name, settings in content["analyses"]:
        if name in ("validate", "predict"):
            settings["frozen_models"] = settings["models"]
            del settings["models"]
    return content | {"methods": {name: 1 for name, _ in content["analyses"]}}


def digest(cohort: Cohort) -> str:
    """That release hashed the repr of its classes, which is spelt out here."""
    roles, table = cohort.roles, cohort.table
    unused = {*roles.ignored, *roles.unassigned}
    spelt_roles = (
        f"Roles(id={roles.id!r}, outcome={_spelt('Outcome', roles.outcome, 'column', 'positive')}, "
        f"scanner={roles.scanner!r}, volume={roles.volume!r}, "
        f"external={_spelt('External', roles.external, 'column', 'level')}, clinical={roles.clinical!r}, "
        f"radiomic={roles.radiomic!r}, ignored={tuple(name for name in table if name in unused)!r})"
    )
    exclusions = ", ".join(_spelt("Exclusion", one, "reason", "ids") for one in cohort.exclusions)
    exclusions += "," if len(cohort.exclusions) == 1 else ""
    hashed = hashlib.sha256(
        f"({spelt_roles}, ({exclusions}), {cohort.synthetic}, {cohort.merged_levels})".encode()
    )
    numbers = table.select_dtypes("number")
    values = numbers.to_numpy(float)
    hashed.update(repr(list(numbers.columns)).encode())
    hashed.update(np.where(np.isnan(values), np.nan, values).tobytes())
    for name, column in table.select_dtypes(exclude="number").items():
        levels = list(column.cat.categories) if column.dtype == "category" else None
        hashed.update(repr((name, levels, column.astype("str").tolist())).encode())
    return hashed.hexdigest()


def _spelt(name: str, record: object, *fields: str) -> str:
    if record is None:
        return "None"
    return f"{name}({', '.join(f'{field}={getattr(record, field, None)!r}' for field in fields)})"
