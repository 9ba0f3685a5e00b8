"""What a comparison of models finds."""

from typing import Any

import pandas as pd

from radiomics_core.analyses.gain import Gain
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import CompareSettings
from radiomics_core.base.records import Array, Record
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.performance import OVERALL, WITHIN, Performance, Spread

VERDICT_MODEL = "rad-score"


class Contender(Record):
    model: str
    predictors: str
    performance: Performance
    selection_frequency: dict[str, float]
    warnings: list[str]
    scores: Array  # held out, for each row of the table
    pooled: float | None = None  # the concordance of all folds' scores together
    as_published: Performance | None = None

    @property
    def headline_metric(self) -> str:
        """Within a scanner, the scanner alone can rank nobody."""
        return OVERALL if self.predictors == "scanner" else WITHIN


class Difference(Record):
    """Positions in the contenders. The adjustment is Holm's."""

    first: int
    second: int
    gain: Estimate
    adjusted_p_value: float


class CompareResult(Result):
    settings: CompareSettings
    planned_splits: int
    candidate_variables: int
    clinical: dict[str, float]  # each clinical variable, and the share of patients who lack it
    volume: dict[str, float]  # likewise, if there is one
    unassigned: list[str]  # columns that may belong in the baseline, and are unused
    contrast: tuple[str, str] | None  # the predictors with radiomics, and their baseline
    contenders: list[Contender]  # the models that were asked for
    deciding: list[Contender]  # those that the verdict is about, asked for or not, the fullest last
    differences: list[Difference]
    left_out_scanners: list[str]
    # These follow once every split is done.
    gain: Gain | None = None
    p_against_chance: float | None = None  # of features that have no baseline
    leading: list[str] = []
    leading_features: list[str] = []
    rows: dict[str, list[Any]] = {}  # the id and the outcome of each row of the table

    @property
    def lead(self) -> Contender:
        return self.deciding[-1]

    @property
    def selectors(self) -> dict[str, str]:
        """Of each model that was asked for."""
        settings = self.settings
        return {
            model: "none" if model == VERDICT_MODEL else settings.selector_for(model)
            for model in settings.models
        }

    @property
    def splits_done(self) -> int:
        return self.lead.performance.splits

    @property
    def radiomics_gain(self) -> Estimate | None:
        return self.gain.held_out if self.gain else None

    def table(self) -> pd.DataFrame:
        """Each patient's held-out score from each model: the mean over the splits that held the patient out."""
        scores = {f"{row.model}: {row.predictors}": row.scores for row in [*self.deciding, *self.contenders]}
        return pd.DataFrame(self.rows | scores)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "splits": self.splits_done,
            "models": [self._row(contender) for contender in self.contenders],
            "radiomics_gain": self._gain(),
            "p_against_chance": self.p_against_chance,
            "unassigned": self.unassigned,
            "leading_variables": list(dict.fromkeys(self.leading + self.leading_features)),
        }

    def _gain(self) -> dict[str, Any] | None:
        if self.gain is None:
            return None
        baseline, full = self.deciding
        key = self.kind.concordance_key
        return {
            "model": full.model,
            "predictors": full.predictors,
            "baseline": baseline.predictors,
            **self.gain.held_out._asdict(),
            "verdict": self.gain.verdict,
            "provisional": bool(self.unassigned),
            f"held_out_{key}": full.performance.held_out().value,
            f"baseline_{key}": baseline.performance.held_out().value,
            "allowed_for": self.gain.allowed_for,
            "ruled_out_above": self.gain.highest,
            "patients_needed": self.gain.patients_needed,
        }

    def _row(self, contender: Contender) -> dict[str, Any]:
        performance, metric = contender.performance, contender.headline_metric
        estimate = performance.held_out(metric)
        key = self.kind.concordance_key
        row = {
            "model": contender.model,
            "predictors": contender.predictors,
            f"held_out_{key}": estimate.value,
            "held_out_interval": [estimate.low, estimate.high],
            "within_scanner": metric == WITHIN,
            f"overall_{key}": performance.held_out(OVERALL).value,
            f"training_{key}": Spread.of(performance.training[metric]).mean,
            **{rate: performance.held_out(rate).value for rate in self.kind.rates},
            "warnings": contender.warnings,
        }
        if contender.pooled is not None:
            row[f"pooled_{key}"] = contender.pooled
        if contender.as_published:
            row[f"as_published_{key}"] = contender.as_published.held_out().value
        if self.left_out_scanners:
            row[f"{key}_by_scanner"] = dict(
                zip(self.left_out_scanners, performance.validation[WITHIN].tolist(), strict=True)
            )
        return row
