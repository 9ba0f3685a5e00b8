"""Reads other patients' files for a model, so that no guess about a small file changes a patient's values."""

from collections.abc import Sequence

from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.files.formats import Source
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.reading.load import build_cohort, open_files


def read_for(
    models: Sequence[RiskModel], files: Sequence[Source], spec: CohortSpec
) -> tuple[Cohort, CohortSpec]:
    """Unless `spec` names an outcome, it is the first model's, where the table has that column."""
    categories = [(item.name, item.levels or ()) for model in models for item in model.inputs]
    categories += [(model.scanner_column, tuple(model.scanners)) for model in models if model.scanner_column]
    levels = [f"{name}:{level}" for name, own in categories for level in own if level != UNKNOWN]
    spec = spec.replace(not_missing=(*spec.not_missing, *levels))
    opened = open_files(files, spec)
    outcome = next((model.outcome for model in models if model.outcome), None)
    if spec.outcome is None and outcome:
        if (
            outcome.column
            in build_cohort(opened, spec.replace(outcome=NONE, positive=None, time=(), by=None)).everyone
        ):
            spec = spec.replace(outcome=outcome.column, positive=spec.positive or outcome.positive)
        else:
            # Another column may well be another endpoint, so none is guessed.
            spec = spec.replace(outcome=NONE)
    return build_cohort(opened, spec).cohort, spec
