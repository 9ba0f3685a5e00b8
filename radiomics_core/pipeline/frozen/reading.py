"""Reads other patients' files for a model, so that no guess about a small file changes a patient's values."""

from collections.abc import Sequence

from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.load import Source, load_cohort
from radiomics_core.cohort.spec import NONE, CohortSpec
from radiomics_core.pipeline.frozen.model import RiskModel


def read_for(models: Sequence[RiskModel], files: Sequence[Source], spec: CohortSpec) -> Cohort:
    """Unless `spec` names an outcome, it is the first model's, where the table has that column."""
    outcome = next((model.outcome for model in models if model.outcome), None)
    plain = load_cohort(files, spec.replace(outcome=NONE, positive=None, time=(), by=None))
    if spec.outcome is None and outcome and outcome.column in plain.table:
        spec = spec.replace(outcome=outcome.column, positive=spec.positive or outcome.positive)
    return plain if spec.outcome == NONE else load_cohort(files, spec)
