"""A finished model: all that it takes to turn one patient's values into a risk."""

from typing import Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.pipeline.frozen.fitted import FittedPipeline
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.pipeline.frozen.overlap import Fingerprints
from radiomics_core.targets import OUTCOME_KINDS
from radiomics_core.targets.target import Target


class Development(Record):
    """How the model did on held-out development patients."""

    patients: int  # or their lesions, where those were the rows
    events: int
    auc: float
    roc: list[float]
    synthetic: bool


class RiskModel(Record):
    """Linear predictor = calibration[0] + calibration[1] * score. From the risk `cutoff`, the event is predicted."""

    name: str
    scorer: FittedPipeline | Formula
    inputs: list[Input]
    outcome: Outcome | None = None
    scanner_column: str | None = None  # None if the risk does not depend on the scanner
    scanner_aliases: dict[str, str] = {}
    calibration: tuple[float, float] = (0.0, 1.0)
    cutoff: float | None = None
    development: Development | None = None
    fingerprints: list[Fingerprints] = []  # of all patients that it has learned from

    @classmethod
    def typed_in(cls, name: str, formula: Formula, cutoff: float | None = None) -> Self:
        if cutoff is not None and not 0 < cutoff < 1:
            raise InputError(f"The cut-off is a risk between 0 and 1, such as 0.25, not {cutoff:g}.")
        return cls(name=name, scorer=formula, inputs=formula.inputs(), cutoff=cutoff)

    @property
    def kind(self) -> type[Target]:
        return OUTCOME_KINDS[(self.outcome or Outcome).kind]

    @property
    def pipeline(self) -> FittedPipeline | None:
        return self.scorer if isinstance(self.scorer, FittedPipeline) else None

    @property
    def scanners(self) -> list[str]:
        return self.pipeline.preparer.harmoniser.scanners_ if self.pipeline else []

    @property
    def is_linear(self) -> bool:
        return self.pipeline is None or self.pipeline.classifier.linear_terms() is not None

    @property
    def holds_patient_values(self) -> bool:
        return self.pipeline is not None and self.pipeline.classifier.holds_patient_values

    def linear_predictors(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        """`values` has a column per input, already matched; see `matching`."""
        if not len(values):
            return np.empty(0)
        scores = (
            self.scorer.scores(values)
            if isinstance(self.scorer, Formula)
            else self.scorer.scores(values, scanners)
        )
        return self.calibration[0] + self.calibration[1] * scores

    def risks(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        return self.kind.risks(self.linear_predictors(values, scanners))
