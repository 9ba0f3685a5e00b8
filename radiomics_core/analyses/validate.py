"""Does a frozen or a published model hold on other patients? Nothing is refitted for the headline."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from radiomics_core.analyses.result import Population, Result
from radiomics_core.analyses.settings import ValidateSettings
from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Array, Record
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.evaluation.baseline import Characteristic, compare_groups
from radiomics_core.evaluation.clusters import one_row_each
from radiomics_core.evaluation.differences import Estimate, holm
from radiomics_core.evaluation.splits import random_stream, stratified_folds
from radiomics_core.pipeline.eligibility import by_patient
from radiomics_core.pipeline.frozen import updating
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.matching import as_text, find_columns, match
from radiomics_core.pipeline.frozen.model import Development, RiskModel
from radiomics_core.pipeline.frozen.overlap import fingerprints_of, names_of
from radiomics_core.pipeline.leading import leading, weights
from radiomics_core.pipeline.patients import patient_names, patient_numbers, target_of
from radiomics_core.running.progress import Progress
from radiomics_core.targets.binary.appraisal import Appraisal
from radiomics_core.targets.target import Target

FEWEST_OF_EACH_OUTCOME = 2
MOST_SUBGROUPS = 12
RECALIBRATION_FOLDS = 10


class Subgroup(Record):
    name: str
    rows: int
    events: int
    auc: Estimate
    roc: Array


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
    updated: RiskModel


class ValidateResult(Result):
    settings: ValidateSettings
    models: list[Validated]
    differences: list[tuple[int, int, Estimate]]  # DeLong's, with Holm's p-values
    subgroup_column: str | None
    characteristics: list[Characteristic]  # development, then validation
    model_inputs: list[str]
    shift_is_approximate: bool
    overlapping_ids: list[str]
    overlap_was_scored: bool
    unknown_levels: list[str]  # quotes cells, so never shared

    def summary(self) -> dict[str, Any]:
        rows = [
            {"model": model.name, "cutoff": model.cutoff, **model.frozen.summary()}
            | {"registered": model.registered and model.registered.summary()}
            for model in self.models
        ]
        differences = [
            {"first": rows[first]["model"], "second": rows[second]["model"], **gain._asdict()}
            for first, second, gain in self.differences
        ]
        overlap = {
            "also_in_development": len(self.overlapping_ids),
            "unknown_levels": self.unknown_levels,
            "overlap_was_scored": self.overlap_was_scored,
        }
        return super().summary() | rows[0] | overlap | {"models": rows, "differences": differences}


def run(cohort: Cohort, settings: ValidateSettings, progress: Progress) -> ValidateResult:
    models, outcome = _named_apart([from_text(text) for text in settings.frozen_models]), cohort.roles.outcome
    if outcome is None or not models:
        raise InputError(
            "Validation needs a model, and patients with a known outcome. Name its column (--outcome)."
        )
    offered = (cohort.external() if cohort.roles.external else cohort).with_known_outcome()
    scored, unknown_levels = _scorable(offered, models, settings)
    seen_before, same_id = _overlap(scored, models, settings)
    overlapping_ids = scored.ids[seen_before].tolist()
    # If nobody else is left, the figures are shown for what they are: no validation.
    if not (settings.keep_overlap or seen_before.all()):
        scored = scored.exclude(seen_before, "Also in the development cohort")
    if not by_patient(scored).is_enough(FEWEST_OF_EACH_OUTCOME):
        events = by_patient(scored).events
        reasons = "".join(f" {len(left.ids)} left out: {left.reason}." for left in scored.exclusions)
        raise InputError(
            f"Too few patients to validate on: {events.sum()} with the event ({outcome}) and {(~events).sum()} "
            f"without.{reasons} {' '.join(unknown_levels)}"
        )
    renumbered = "patients have a development patient's number but other values, and count as other patients."
    notes = [f"{same_id} {renumbered}"] if same_id else []
    subgroups, target, patient = (
        _subgroup_column(scored, settings),
        target_of(scored),
        patient_numbers(scored),
    )
    validated, scores = zip(*(_validate(m, scored, subgroups, settings, notes) for m in models), strict=True)
    pairs = list(combinations(range(len(models)), 2))
    gains = [target.concordance_gain(scores[first], scores[second], patient) for first, second in pairs]
    p_values = holm([gain.p_value for gain in gains])
    development = _development_patients(cohort, models, settings)
    return ValidateResult(
        population=Population.of(scored),
        notes=list(dict.fromkeys(notes)),
        settings=settings,
        models=list(validated),
        differences=[
            (*pair, g._replace(p_value=p)) for pair, g, p in zip(pairs, gains, p_values, strict=True)
        ],
        subgroup_column=subgroups,
        characteristics=_characteristics(development, scored, models, settings),
        model_inputs=[settings.column.get(item.name, item.name) for model in models for item in model.inputs],
        shift_is_approximate=development is None,
        overlapping_ids=overlapping_ids,
        unknown_levels=unknown_levels,
        overlap_was_scored=bool(scored.ids.isin(overlapping_ids).any()),
    )


def _named_apart(models: list[RiskModel]) -> list[RiskModel]:
    names = [model.name for model in models]
    return [
        model.model_copy(update={"name": f"{model.name} {number}"}) if names.count(model.name) > 1 else model
        for number, model in enumerate(models, 1)
    ]


def _scorable(
    cohort: Cohort, models: list[RiskModel], settings: ValidateSettings
) -> tuple[Cohort, list[str]]:
    """All models are scored on the same patients, so that they can be compared."""
    ids, details = cohort.ids, []
    for matched in [match(model, cohort, settings) for model in models]:
        details += [f"{matched.in_full(message)}." for message, cells in matched.cells.items() if cells]
        for reason, rows in matched.blocks.items():
            cohort = cohort.exclude(cohort.ids.isin(ids[rows]).to_numpy(), reason)
    return cohort, list(dict.fromkeys(details))


def _overlap(cohort: Cohort, models: list[RiskModel], settings: ValidateSettings) -> tuple[Bools, int]:
    seen_before, same_id = np.zeros((2, len(cohort)), bool)
    for model in models:
        values = match(model, cohort, settings).values
        for fingerprints in model.fingerprints:
            for names in names_of(cohort):
                overlap = fingerprints.among(names, values)
                seen_before, same_id = seen_before | overlap.same_patient, same_id | overlap.same_number_only
    patient = patient_numbers(cohort)
    seen_before = np.isin(patient, patient[seen_before])
    return seen_before, int((same_id & ~seen_before).sum())


def _validate(
    model: RiskModel,
    cohort: Cohort,
    subgroups: str | None,
    settings: ValidateSettings,
    notes: list[str],
) -> tuple[Validated, Floats]:
    matched = match(model, cohort, settings)
    target, patient = target_of(cohort), patient_numbers(cohort)
    scores = model.linear_predictors(matched.values, matched.scanners)
    notes += [f"For {rows.sum()} of {len(rows)} patients, {text}." for text, rows in matched.remarks.items()]
    if model.outcome and model.outcome != cohort.roles.outcome:
        notes.append(
            f"{model.name} predicts that {model.outcome}; here the event is that {cohort.roles.outcome}."
        )
    registered, to_update, update_from = None, model, scores
    if matched.new_scanner.any():
        new = ", ".join(sorted(set(matched.scanners[matched.new_scanner])))
        notes.append(f"New to {model.name}, and harmonised with its pooled development statistics: {new}.")
        try:
            to_update = updating.register_scanners(model, cohort, settings)
        except InputError as reason:
            notes.append(str(reason))
        else:
            update_from = to_update.linear_predictors(matched.values, matched.scanners)
            registered = target.appraise(update_from, model.cutoff, patient)
    features = [item.name for item in model.inputs if item.is_feature]
    learned_from = fingerprints_of(cohort, matched.values, features)
    validated = Validated(
        name=model.name,
        cutoff=model.cutoff,
        development=model.development,
        formula=model.scorer if isinstance(model.scorer, Formula) else None,
        calibration=model.calibration,
        leading=_leading(matched.values, scores),
        new_scanners=bool(matched.new_scanner.any()),
        frozen=target.appraise(scores, model.cutoff, patient),
        registered=registered,
        subgroups=_subgroups(as_text(cohort.table[subgroups]).fillna(UNKNOWN), scores, target, patient)
        if subgroups
        else [],
        recalibrated_brier=_recalibrated_brier(update_from, target, patient, settings.seed),
        updated=updating.recalibrated(to_update, *updating.recalibration(update_from, target), learned_from),
    )
    return validated, scores


def _leading(values: pd.DataFrame, scores: Floats) -> list[str]:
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


def _subgroup_column(cohort: Cohort, settings: ValidateSettings) -> str | None:
    if settings.subgroup is None:
        return cohort.roles.scanner if 1 < cohort.scanners.nunique() <= MOST_SUBGROUPS else None
    column = find_columns([settings.subgroup], cohort.table, {}).get(settings.subgroup)
    if column is None or cohort.table[column].nunique() > MOST_SUBGROUPS:
        raise InputError(f"{settings.subgroup} is not a column with at most {MOST_SUBGROUPS} levels.")
    return column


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
        if (own := target.take(rows))
        .take(one_row_each(patient[rows], own.strata))
        .is_enough(FEWEST_OF_EACH_OUTCOME)
    ]


def _development_patients(
    cohort: Cohort, models: list[RiskModel], settings: ValidateSettings
) -> Cohort | None:
    """The cohort's own development patients, if it has them and no model came from other ones."""
    if cohort.roles.external is None:
        return None
    development = cohort.development().with_known_outcome()
    fitted = [model for model in models if model.development]
    if not fitted:
        return development if len(development) else None
    seen = [_overlap(development, [model], settings)[0] for model in fitted]
    if all(
        model.development and rows.sum() >= model.development.patients
        for model, rows in zip(fitted, seen, strict=True)
    ):
        return development.exclude(~seen[0], "Not used by the model")
    return None


def _characteristics(
    development: Cohort | None, cohort: Cohort, models: list[RiskModel], settings: ValidateSettings
) -> list[Characteristic]:
    """Without the development patients themselves, a model's summaries of them stand in."""
    pairs: dict[str, tuple[pd.Series, pd.Series]] = {}
    outcome = cohort.roles.outcome
    assert outcome is not None

    def labelled(events: Floats | Bools) -> pd.Series:
        return pd.Series(np.where(events == 1, "event", "no event"))

    if development:
        pairs["Outcome"] = labelled(outcome.events(development.table)), labelled(outcome.events(cohort.table))
        pairs |= {name: (development.table[name], cohort.table[name]) for name in cohort.roles.clinical}
    for model in models:
        if model.development and not development:
            events = np.arange(model.development.patients) < model.development.events
            pairs.setdefault("Outcome", (labelled(events), labelled(outcome.events(cohort.table))))
        values = match(model, cohort, settings).values
        before = match(model, development, settings).values if development else None
        for item in model.inputs:
            pairs.setdefault(
                settings.column.get(item.name, item.name),
                (item.stand_ins() if before is None else before[item.name], values[item.name]),
            )
    whose = patient_names(development) if development else None, patient_names(cohort)
    return [
        compare_groups(name, first, second, whose) for name, (first, second) in pairs.items() if len(first)
    ]
