"""A finished model: all that it takes to turn one patient's values into a risk."""

from typing import Self

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Outcome
from radiomics_core.pipeline.frozen.calibrating import Compression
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
    leading: list[str] = []  # the variables that carry its scores


class RiskModel(Record):
    """Linear predictor = calibration[0] + calibration[1] * score, after the score's `compression` if it has one.

    From the risk `cutoff`, the event is predicted.
    """

    name: str
    scorer: FittedPipeline | Formula
    inputs: list[Input]
    outcome: Outcome | None = None
    scanner_column: str | None = None  # None if the risk does not depend on the scanner
    scanner_aliases: dict[str, str] = {}
    unregistered_scanners: list[str] = []  # new ones that the user chose to give the pooled statistics
    compression: Compression | None = None  # a linear model has none
    calibration: tuple[float, float] = (0.0, 1.0)
    cutoff: float | None = None
    development: Development | None = None
    fingerprints: list[Fingerprints] = []  # of all patients that it has learned from
    baseline: "RiskModel | None" = None  # the same pipeline without radiomics; only its ranking is used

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
        """Those that it gives a risk for."""
        with_statistics = self.pipeline.preparer.harmoniser.scanners_ if self.pipeline else []
        return [*with_statistics, *self.unregistered_scanners]

    @property
    def is_linear(self) -> bool:
        return self.pipeline is None or self.pipeline.classifier.linear_terms() is not None

    @property
    def holds_patient_values(self) -> bool:
        models = [self, self.baseline] if self.baseline else [self]
        return any(model.pipeline and model.pipeline.classifier.holds_patient_values for model in models)

    def scores(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        """Before calibration. `values` has a column per input, already matched; see `matching`."""
        if not len(values):
            return np.empty(0)
        if isinstance(self.scorer, Formula):
            return self.scorer.scores(values)
        return self.scorer.scores(values, scanners)

    def calibrated(self, scores: Floats) -> Floats:
        compressed = self.compression.apply(scores) if self.compression else scores
        return self.calibration[0] + self.calibration[1] * compressed

    def linear_predictors(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        return self.calibrated(self.scores(values, scanners))

    def risks(self, values: pd.DataFrame, scanners: pd.Series) -> Floats:
        return self.kind.risks(self.linear_predictors(values, scanners))
