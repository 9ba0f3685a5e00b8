"""What identifies a cohort's content in stored work.

The form is spelt out here, and rests on no class or repr, so that it outlives changes to the code. A role that
a cohort does not use is left out of it, so a new role changes no digest. Changing the form takes a new version,
and a migration of the store.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

VERSION = 2


def digest_of(table: pd.DataFrame, decisions: Mapping[str, Any]) -> str:
    """`decisions` holds JSON values only."""
    numbers = table.select_dtypes("number")
    texts = [
        [
            name,
            column.cat.categories.tolist() if column.dtype == "category" else None,
            column.to_numpy(object, na_value=None).tolist(),
        ]
        for name, column in table.select_dtypes(exclude="number").items()
    ]
    form = {"version": VERSION, "decisions": decisions, "numbers": numbers.columns.tolist(), "texts": texts}
    digest = hashlib.sha256(json.dumps(form, sort_keys=True, default=str).encode())
    values = numbers.to_numpy("<f8")
    # NaN has many bit patterns.
    digest.update(np.where(np.isnan(values), np.nan, values).tobytes())
    return digest.hexdigest()
