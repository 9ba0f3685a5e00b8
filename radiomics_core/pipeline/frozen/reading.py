"""Reads other patients' files for a model, so that no guess about a small file changes a patient's values."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from radiomics_core.cohort.cohort import UNKNOWN, Cohort, Outcome
from radiomics_core.cohort.levels import levels_of
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.files.formats import Source
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.reading.load import build_cohort, open_files
from radiomics_core.reading.revise import without_outcome
from radiomics_core.reading.roles import UNASSIGNED_NOTE


def read_for(
    models: Sequence[RiskModel], files: Sequence[Source], spec: CohortSpec
) -> tuple[Cohort, CohortSpec]:
    """Unless `spec` names an outcome, it is the first model's, where the table has that column."""
    with_baselines = [*models, *filter(None, (model.baseline for model in models))]
    categories = [(item.name, item.levels or ()) for model in with_baselines for item in model.inputs]
    categories += [(model.scanner_column, tuple(model.scanners)) for model in models if model.scanner_column]
    levels = [f"{name}:{level}" for name, own in categories for level in own if level != UNKNOWN]
    spec = spec.replace(not_missing=(*spec.not_missing, *levels))
    opened = open_files(files, spec)
    outcome = next((model.outcome for model in models if model.outcome), None)
    if spec.outcome is None and outcome:
        spec = _with_model_outcome(spec, outcome, build_cohort(opened, without_outcome(spec)).everyone)
    cohort = build_cohort(opened, spec).cohort
    # A model takes its variables by name, whatever their role here.
    return replace(cohort, notes=tuple(n for n in cohort.notes if not n.startswith(UNASSIGNED_NOTE))), spec


def _with_model_outcome(spec: CohortSpec, outcome: Outcome, table: pd.DataFrame) -> CohortSpec:
    if outcome.column not in table:
        return spec.replace(outcome=NONE)  # another column may well be another endpoint, so none is guessed
    if spec.positive is None and spec.negative is None and outcome.negative is not None:
        spec = spec.replace(negative=tuple(filter(levels_of(table[outcome.column]).find, outcome.negative)))
    return spec.replace(outcome=outcome.column, positive=spec.positive or outcome.positive)
