"""Does a frozen or a published model hold on other patients? Nothing is refitted for the headline."""

from itertools import combinations
from typing import Any

import pandas as pd

from radiomics_core.analyses import shift
from radiomics_core.analyses.result import Population, Result
from radiomics_core.analyses.settings import ValidateSettings
from radiomics_core.analyses.validated import FEWEST_OF_EACH_OUTCOME, Validated, validate_model
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.baseline import Characteristic
from radiomics_core.evaluation.differences import Estimate, holm
from radiomics_core.pipeline.eligibility import by_patient
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.pipeline.frozen.matching import find_columns, learnt_from, match
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.patients import patient_numbers, target_of
from radiomics_core.running.progress import Progress

MOST_SUBGROUPS = 12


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
    scored: dict[str, list[str]] = {}  # the columns that name each row and its outcome; never shared

    def table(self, position: int = 0) -> pd.DataFrame:
        """The very risks behind one model's headline."""
        figures = {"score": self.models[position].scores, "risk": self.models[position].risks}
        given = {f"{name} (given)" if name in figures else name: cells for name, cells in self.scored.items()}
        return pd.DataFrame(given | figures)

    def summary(self) -> dict[str, Any]:
        rows = [model.summary(validates=not self.overlap_was_scored) for model in self.models]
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
    seen_before, same_number = learnt_from(models, scored, settings)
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
    notes = [f"{same_number.sum()} {renumbered}"] if same_number.any() else []
    subgroups, target, patient = (
        _subgroup_column(scored, settings),
        target_of(scored),
        patient_numbers(scored),
    )
    validated, scores = zip(
        *(validate_model(m, scored, subgroups, settings, notes) for m in models), strict=True
    )
    pairs = list(combinations(range(len(models)), 2))
    gains = [target.concordance_gain(scores[first], scores[second], patient) for first, second in pairs]
    p_values = holm([gain.p_value for gain in gains])
    development = shift.development_patients(cohort, models, settings)
    return ValidateResult(
        population=Population.of(scored),
        notes=list(dict.fromkeys(notes)),
        settings=settings,
        models=list(validated),
        differences=[
            (*pair, g._replace(p_value=p)) for pair, g, p in zip(pairs, gains, p_values, strict=True)
        ],
        subgroup_column=subgroups,
        characteristics=shift.characteristics(development, scored, models, settings),
        model_inputs=[settings.column.get(item.name, item.name) for model in models for item in model.inputs],
        shift_is_approximate=development is None,
        overlapping_ids=overlapping_ids,
        unknown_levels=unknown_levels,
        overlap_was_scored=bool(scored.ids.isin(overlapping_ids).any()),
        scored={
            scored.roles.id: scored.ids.tolist(),
            outcome.column: scored.table[outcome.column].astype("str").tolist(),
        },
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


def _subgroup_column(cohort: Cohort, settings: ValidateSettings) -> str | None:
    if settings.subgroup is None:
        return cohort.roles.scanner if 1 < cohort.scanners.nunique() <= MOST_SUBGROUPS else None
    column = find_columns([settings.subgroup], cohort.table, {}).get(settings.subgroup)
    if column is None or cohort.table[column].nunique() > MOST_SUBGROUPS:
        raise InputError(f"{settings.subgroup} is not a column with at most {MOST_SUBGROUPS} levels.")
    return column
