"""One model's part of a validation."""

from typing import Any

import numpy as np
import pandas as pd

from radiomics_core.analyses.gain import Answer
from radiomics_core.analyses.settings import ValidateSettings
from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.base.records import Array, Record
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.evaluation.clusters import one_row_each
from radiomics_core.evaluation.differences import Estimate
from radiomics_core.evaluation.splits import random_stream, stratified_folds
from radiomics_core.pipeline.frozen import updating
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.matching import as_text, match, missing_columns
from radiomics_core.pipeline.frozen.model import Development, RiskModel
from radiomics_core.pipeline.frozen.overlap import fingerprints_of
from radiomics_core.pipeline.leading import leading, weights
from radiomics_core.pipeline.patients import patient_numbers, target_of
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.binary.tolerances import Checks, least_to_keep
from radiomics_core.targets.target import Target

FEWEST_OF_EACH_OUTCOME = 2
RECALIBRATION_FOLDS = 10
USEFUL_GAIN = 0.05


class Subgroup(Record):
    name: str
    rows: int
    events: int
    auc: Estimate
    roc: Array


class BaselineGain(Record):
    """A combined model against its own baseline, on the rows that both can score."""

    predictors: str
    rows: int
    auc: Estimate  # of the baseline
    gain: Estimate

    @property
    def verdict(self) -> Answer:
        if self.gain.low > 0:
            return "adds"
        return "no-useful-gain" if self.gain.high < USEFUL_GAIN else "inconclusive"

    def summary(self) -> dict[str, Any]:
        return {"baseline": self.predictors, "baseline_auc": self.auc.value, **self.gain._asdict()}


class Validated(Record):
    name: str
    cutoff: float | None
    development: Development | None
    formula: Formula | None
    calibration: tuple[float, float]
    leading: list[str]
    new_scanners: bool
    frozen: Appraisal  # a new scanner takes the pooled development statistics
    registered: Appraisal | None  # new scanners registered on these patients' features
    subgroups: list[Subgroup]
    recalibrated_brier: float  # cross-validated
    updated: RiskModel  # recalibrated
    # Results that were stored without these still open.
    is_registered: bool = False  # the headline, and all else but `frozen`, is with new scanners registered
    kept: RiskModel | None = None  # the model that gives the headline's risks, on its new scanners too
    baseline: BaselineGain | None = None
    scores: Array | None = None  # per row, so never shared
    risks: Array | None = None

    @property
    def headline(self) -> Appraisal:
        return self.registered if self.registered and self.is_registered else self.frozen

    def checks(self, appraisal: Appraisal) -> Checks:
        before = self.development
        least = least_to_keep(before.auc, before.events, before.patients - before.events) if before else 0.5
        return appraisal.checks(least)

    def summary(self, validates: bool) -> dict[str, Any]:
        """A model's own patients give no verdict."""

        def judged(appraisal: Appraisal) -> dict[str, Any]:
            return {"verdict": self.checks(appraisal).answer if validates else None, **appraisal.summary()}

        way = "registered" if self.is_registered else "pooled"
        return {
            "model": self.name,
            "cutoff": self.cutoff,
            **judged(self.headline),
            "new_scanners": way if self.new_scanners else None,
            "pooled": judged(self.frozen) if self.new_scanners else None,
            "registered": self.registered and judged(self.registered),
            "baseline_gain": self.baseline
            and self.baseline.summary() | {"verdict": self.baseline.verdict if validates else None},
        }


def validate_model(
    model: RiskModel, cohort: Cohort, subgroups: str | None, settings: ValidateSettings, notes: list[str]
) -> tuple[Validated, Floats]:
    """Also returns the linear predictors behind its headline."""
    matched = match(model, cohort, settings)
    target, patient = target_of(cohort), patient_numbers(cohort)
    notes += [f"For {rows.sum()} of {len(rows)} patients. {text}." for text, rows in matched.remarks.items()]
    if model.outcome and str(model.outcome) != str(cohort.roles.outcome):
        notes.append(
            f"{model.name} predicts that {model.outcome}; here the event is that {cohort.roles.outcome}."
        )

    def appraise(way: RiskModel) -> Appraisal:
        return target.appraise(way.linear_predictors(matched.values, matched.scanners), way.cutoff, patient)

    registered = _registered(model, cohort, settings, notes) if matched.new_scanner.any() else None
    chosen = registered if registered and settings.register_scanners else model
    kept = updating.with_pooled_statistics(chosen, cohort, settings)
    if pooled := sorted({*kept.unregistered_scanners} & {*matched.scanners}):
        notes.append(
            f"New to {model.name}, and harmonised with its pooled development statistics: {', '.join(pooled)}."
        )
    scores = kept.scores(matched.values, matched.scanners)
    predicted = kept.calibrated(scores)
    features = [item.name for item in model.inputs if item.is_feature]
    learned_from = fingerprints_of(cohort, matched.values, features)
    validated = Validated(
        name=model.name,
        cutoff=model.cutoff,
        development=model.development,
        formula=model.scorer if isinstance(model.scorer, Formula) else None,
        calibration=model.calibration,
        leading=(model.development and model.development.leading) or _leading(matched.values, predicted),
        new_scanners=bool(matched.new_scanner.any()),
        frozen=appraise(model),
        registered=appraise(registered) if registered else None,
        subgroups=_subgroups(as_text(cohort.table[subgroups]).fillna(UNKNOWN), predicted, target, patient)
        if subgroups
        else [],
        recalibrated_brier=_recalibrated_brier(predicted, target, patient, settings.seed),
        updated=updating.recalibrated(kept, *updating.recalibration(predicted, target), learned_from),
        is_registered=chosen is registered,
        kept=kept,
        baseline=_against_baseline(model, predicted, cohort, settings, notes),
        scores=scores,
        risks=target.risks(predicted),
    )
    return validated, predicted


def _registered(
    model: RiskModel, cohort: Cohort, settings: ValidateSettings, notes: list[str]
) -> RiskModel | None:
    try:
        return updating.register_scanners(model, cohort, settings)
    except InputError as reason:
        notes.append(str(reason))
        return None


def _against_baseline(
    model: RiskModel, predicted: Floats, cohort: Cohort, settings: ValidateSettings, notes: list[str]
) -> BaselineGain | None:
    """What only the baseline needs never costs the model a patient."""
    baseline = model.baseline
    if baseline is None or baseline.pipeline is None:
        return None
    if missing := missing_columns(baseline, cohort.table, settings.column):
        notes.append(
            f"{model.name} is not compared with its baseline, which needs columns that this table lacks: "
            f"{listed(missing, 12)}."
        )
        return None
    matched = match(baseline, cohort, settings)
    rows = matched.usable
    notes += [
        f"The comparison of {model.name} with its baseline leaves out {blocked.sum()} of {len(rows)}. {reason}."
        for reason, blocked in matched.blocks.items()
    ]
    target, patient = target_of(cohort).take(rows), patient_numbers(cohort)[rows]
    if not _has_both_outcomes(target, patient):
        return None
    own = baseline.scores(matched.values[rows], matched.scanners[rows])
    return BaselineGain(
        predictors=baseline.pipeline.recipe["predictors"],
        rows=len(target),
        auc=target.concordance_estimate(own, patient),
        gain=target.concordance_gain(predicted[rows], own, patient),
    )


def _has_both_outcomes(target: Target, patient: Ints) -> bool:
    return target.take(one_row_each(patient, target.strata)).is_enough(FEWEST_OF_EACH_OUTCOME)


def _leading(values: pd.DataFrame, scores: Floats) -> list[str]:
    """For a model that does not say: the inputs that go most with its scores here."""
    coded = {
        name: column.fillna(column.mean()).to_frame() if column.dtype == float else pd.get_dummies(column)
        for name, column in values.items()
    }
    owners = [name for name, columns in coded.items() for _ in columns]
    columns = np.hstack([np.empty((len(scores), 0)), *(own.to_numpy(float) for own in coded.values())])
    return leading(weights(np.nan_to_num(columns), owners, scores))


def _recalibrated_brier(scores: Floats, target: Target, patient: Ints, seed: int) -> float:
    rng = random_stream(seed, "recalibration folds")
    folds, risks = (
        stratified_folds(target.strata, np.zeros_like(patient), patient, RECALIBRATION_FOLDS, rng),
        np.empty(len(target)),
    )
    for fold in np.unique(folds):
        intercept, slope = updating.recalibration(scores[folds != fold], target.take(folds != fold))
        risks[folds == fold] = target.risks(intercept + slope * scores[folds == fold])
    return target.brier(risks)


def _subgroups(levels: pd.Series, scores: Floats, target: Target, patient: Ints) -> list[Subgroup]:
    members = {level: (levels == level).to_numpy() for level in sorted(set(levels))}
    return [
        Subgroup(
            name=level,
            rows=len(own),
            events=int(own.events.sum()),
            auc=own.concordance_estimate(scores[rows], patient[rows]),
            roc=own.roc(scores[rows], np.zeros(len(own), np.int64)),
        )
        for level, rows in members.items()
        if _has_both_outcomes(own := target.take(rows), patient[rows])
    ]
