"""From files and a CohortSpec to a Cohort."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.levels import as_category, edit_levels, is_number, with_columns
from radiomics_core.cohort.outcome import choose_outcome
from radiomics_core.cohort.roles import assign_roles
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.cohort.vocabulary import ID

Source = SourceFile | Path | str | pd.DataFrame


def load_cohort(files: Sequence[Source], spec: CohortSpec | None = None) -> Cohort:
    spec = spec or CohortSpec()
    source, title = files[0], "Cohort"
    if isinstance(source, pd.DataFrame):
        table = source.reset_index(drop=True)
    else:
        title = source.name if isinstance(source, SourceFile) else Path(source).name
        data = io.BytesIO(source.content if isinstance(source, SourceFile) else Path(source).read_bytes())
        packed = "gzip" if title.endswith(".gz") else None
        table = pd.read_excel(data) if title.endswith("xlsx") else pd.read_csv(data, compression=packed)
    id_column = spec.id or next(iter(ID.ranked(list(table))), table.columns[0])
    numbers = table.select_dtypes(["number", "bool"]).astype(float).replace([np.inf, -np.inf], np.nan)
    table = with_columns(table, {**dict(numbers.items()), id_column: table[id_column].astype("str")})
    notes: list[str] = []
    table = edit_levels(table, spec, notes)
    outcome = choose_outcome(table, list(table), spec, notes)
    roles, _ = assign_roles(table, id_column, outcome, {}, spec, notes)
    names = [roles.scanner, outcome and outcome.column, roles.external and roles.external.column]
    names += [name for name in roles.clinical if not is_number(table[name])]
    table = with_columns(table, {name: as_category(table[name]) for name in names if name})
    return Cohort(table, roles, title, notes=tuple(notes), synthetic=title.startswith("Synthetic"))
