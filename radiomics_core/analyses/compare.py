"""Which model, and does radiomics add anything?"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import CompareSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.differences import Estimate, holm
from radiomics_core.evaluation.performance import OVERALL, WITHIN, Performance, Spread
from radiomics_core.pipeline import published, resampling
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.held_out import HeldOut
from radiomics_core.pipeline.leading import leading, weights_in
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import equivalent_sets
from radiomics_core.pipeline.recipe import PREDICTORS, Recipe
from radiomics_core.pipeline.resampling import Split, Trial
from radiomics_core.running.progress import Progress
from radiomics_core.selection import SELECTORS


class Contender(Record):
    model: str
    predictors: str
    performance: Performance
    selection_frequency: dict[str, float]
    warnings: list[str]
    pooled: float | None = None  # the concordance of all folds' scores together
    as_published: Performance | None = None

    @property
    def headline_metric(self) -> str:
        """Within a scanner, the scanner alone can rank nobody."""
        return OVERALL if self.predictors == "scanner" else WITHIN


class Difference(Record):
    """Positions in the contenders. The contrast fixed in advance is not adjusted; the others are, by Holm."""

    first: int
    second: int
    gain: Estimate
    adjusted_p_value: float


class CompareResult(Result):
    settings: CompareSettings
    planned_splits: int
    candidate_variables: int
    clinical: dict[str, float]  # each clinical variable, and the share of patients who lack it
    contrast: tuple[str, str] | None  # the predictors with radiomics, and their baseline
    contenders: list[Contender]
    differences: list[Difference]  # the contrast first, if there is one
    left_out_scanners: list[str]
    volume: str | None
    unassigned: list[str]  # columns that may belong in the baseline, and are unused
    leading: list[str] = []  # of the lead contender
    leading_features: list[str] = []

    @property
    def lead(self) -> Contender:
        """The first model on the fullest set, which is fixed in advance."""
        return next(row for row in self.contenders if row.predictors == self.contenders[-1].predictors)

    @property
    def splits_done(self) -> int:
        return self.contenders[0].performance.splits

    @property
    def radiomics_gain(self) -> Estimate | None:
        return self.differences[0].gain if self.contrast else None

    def summary(self) -> dict[str, Any]:
        gain = self.radiomics_gain
        contrast = dict(zip(["predictors", "baseline"], self.contrast or (), strict=False))
        return super().summary() | {
            "splits": self.splits_done,
            "models": [self._row(contender) for contender in self.contenders],
            "radiomics_gain": gain
            and {
                "model": self.settings.models[0],
                **contrast,
                **gain._asdict(),
                "provisional": bool(self.unassigned),
            },
            "unassigned": self.unassigned,
            "leading_variables": list(dict.fromkeys(self.leading + self.leading_features)),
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


def run(cohort: Cohort, settings: CompareSettings, progress: Progress) -> CompareResult:
    study = Study.of(cohort, settings)
    recipes, splits = _recipes(study, settings), _splits(study.patients, settings)
    share = 0.5 if settings.as_published else 1.0
    assemble = partial(_result, study, settings, recipes, splits)
    trials: list[list[Trial]] = []
    for done in progress.map(
        partial(resampling.run_split, study.patients, recipes), splits, "Validating", share
    ):
        trials.append(done)
        if len(trials) > 1 and any(not np.isnan(split[0].validation[WITHIN]) for split in trials):
            progress.show(partial(assemble, trials[:]))
    if not settings.as_published:
        return _with_leading(assemble(trials), study, splits, trials)
    select = partial(published.select_once, published.published_builder(settings, study.patients))
    selections = list(progress.map(select, recipes, "Selecting once, as published", 0.1, local=True))
    validate = partial(published.run_published_split, selections, study.patients.target)
    result = assemble(trials, list(progress.map(validate, splits, "Validating as published", 0.4)))
    return _with_leading(result, study, splits, trials)


def estimate_seconds(cohort: Cohort, settings: CompareSettings) -> float:
    study = Study.of(cohort, settings)
    splits = _splits(study.patients, settings)
    one_split = fitting_seconds(study.patients.take(splits[0].training), _recipes(study, settings))
    return one_split * len(splits) * (1.5 if settings.as_published else 1)


def smaller(settings: CompareSettings, factor: float) -> CompareSettings:
    if shortened := settings.shortened(factor):
        return shortened
    splits = settings.splits or settings.folds or _default_splits(settings)
    return settings.replace(splits=max(2, int(splits * factor)), folds=None, by_scanner=False)


def _default_splits(settings: CompareSettings) -> int:
    return SELECTORS[settings.selector or "screen"].default_splits


def _splits(patients: Patients, settings: CompareSettings) -> list[Split]:
    if settings.by_scanner:
        return resampling.scanner_splits(patients)
    if settings.folds:
        return resampling.k_folds(patients, settings.folds, settings.seed)
    count = settings.splits or _default_splits(settings)
    return resampling.repeated_splits(patients, count, settings.training_share, settings.seed)


def _predictor_sets(study: Study, settings: CompareSettings) -> list[str]:
    sets = equivalent_sets(study.cohort.roles)
    # A scanner that was left out has no event rate of its own to offer.
    if len(study.patients.scanners) > 1 and not settings.by_scanner:
        sets["scanner"] = "scanner"
    wanted = {sets.get(name) for name in settings.predictors}
    if wanted <= {None}:
        raise InputError("This cohort has no columns for these predictors. Check the column roles.")
    return [name for name in PREDICTORS if name in wanted]


def _recipes(study: Study, settings: CompareSettings) -> list[Recipe]:
    shared, sets = settings.part(Recipe), _predictor_sets(study, settings)
    scanner = (
        [shared.replace(model=study.patients.target.plain_model, predictors="scanner", selector="none")]
        if "scanner" in sets
        else []
    )
    return scanner + [
        shared.replace(model=model, predictors=predictors)
        for model in dict.fromkeys(settings.models)
        for predictors in sets
        if predictors != "scanner"
    ]


def _contrast(study: Study, present: list[str]) -> tuple[str, str] | None:
    """Combined against clinical + volume, or the sets that stand for them in this cohort."""
    sets = equivalent_sets(study.cohort.roles)
    fullest, baseline = sets.get("combined", ""), sets.get("clinical+volume", "")
    return (fullest, baseline) if fullest != baseline and {fullest, baseline} <= {*present} else None


def _differences(contenders: list[Contender], contrast: tuple[str, str] | None) -> list[Difference]:
    """For each model the gain from radiomics; radiomic against clinical; the models against each other."""
    of_set = {
        name: [index for index, row in enumerate(contenders) if row.predictors == name] for name in PREDICTORS
    }
    pairs = list(zip(of_set[contrast[0]], of_set[contrast[1]], strict=True)) if contrast else []
    pairs += list(zip(of_set["radiomic"], of_set["clinical"], strict=False))[:1]
    pairs += combinations(of_set[contenders[-1].predictors], 2)
    gains = [
        contenders[first].performance.gain_over(contenders[second].performance) for first, second in pairs
    ]
    fixed = 1 if contrast else 0
    p_values = [gain.p_value for gain in gains[:fixed]] + list(holm([gain.p_value for gain in gains[fixed:]]))
    return [
        Difference(first=first, second=second, gain=gain, adjusted_p_value=p_value)
        for (first, second), gain, p_value in zip(pairs, gains, p_values, strict=True)
    ]


def _result(
    study: Study,
    settings: CompareSettings,
    recipes: list[Recipe],
    splits: list[Split],
    trials: Sequence[list[Trial]],
    published_trials: Sequence[list[Trial]] = (),
) -> CompareResult:
    unit = "folds" if settings.folds else "splits"
    contenders = []
    for index, recipe in enumerate(recipes):
        own = HeldOut([split[index] for split in trials], splits, unit)
        as_published = HeldOut([split[index] for split in published_trials], splits)
        contenders.append(
            Contender(
                model=recipe.model,
                predictors=recipe.predictors,
                performance=own.performance,
                selection_frequency=own.selection_frequency,
                warnings=own.warnings,
                pooled=_pooled(study.patients, own) if settings.folds else None,
                as_published=as_published.performance if published_trials else None,
            )
        )
    present = _predictor_sets(study, settings)
    absent = ", ".join(PREDICTORS[name] for name in settings.predictors if name not in present)
    contrast, roles = _contrast(study, present), study.cohort.roles
    return CompareResult(
        population=study.population,
        notes=study.notes
        + ([f"Left out, having no columns of their own here: {absent}."] if absent else [])
        + own.unscored,
        settings=settings,
        planned_splits=len(splits),
        candidate_variables=len({*study.patients.clinical, *roles.radiomic} - {*study.set_aside}),
        clinical={
            name: study.cohort.table[name].isna().mean() for name in roles.clinical if name != roles.volume
        },
        contrast=contrast,
        contenders=contenders,
        differences=_differences(contenders, contrast),
        left_out_scanners=list(study.patients.scanners[: len(trials)]) if settings.by_scanner else [],
        volume=roles.volume,
        unassigned=list(roles.unassigned),
    )


def _with_leading(
    result: CompareResult, study: Study, splits: list[Split], trials: list[list[Trial]]
) -> CompareResult:
    """All patients are prepared at once here, to describe scores that are already made."""
    lead = result.lead
    position = [row is lead for row in result.contenders].index(True)
    scores = HeldOut([split[position] for split in trials], splits).mean_scores(len(study.patients))
    design = Builder(study.preparation, study.patients).training.candidates(lead.predictors)
    weights = weights_in(design, scores, lead.selection_frequency)
    features = {
        v.name: weights[v.name] for v in design.variables if v.kind == "radiomic" and v.name in weights
    }
    return result.model_copy(update={"leading": leading(weights), "leading_features": leading(features)})


def _pooled(patients: Patients, folds: HeldOut) -> float:
    return patients.target.take(folds.rows).concordance(folds.scores, np.zeros_like(folds.rows))
