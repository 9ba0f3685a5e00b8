"""Which model, and does radiomics add anything?"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from radiomics_core.analyses.compare_result import VERDICT_MODEL, CompareResult, Contender, Difference
from radiomics_core.analyses.direct_test import DirectTest
from radiomics_core.analyses.gain import Gain
from radiomics_core.analyses.settings import CompareSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.evaluation.differences import holm
from radiomics_core.evaluation.performance import WITHIN
from radiomics_core.pipeline import published, resampling
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.held_out import HeldOut
from radiomics_core.pipeline.leading import leading
from radiomics_core.pipeline.patients import Patients, id_order, target_of
from radiomics_core.pipeline.predictors import equivalent_sets
from radiomics_core.pipeline.recipe import PREDICTORS, Recipe
from radiomics_core.pipeline.resampling import Split, Trial
from radiomics_core.running.progress import Progress
from radiomics_core.selection import SELECTORS


def run(cohort: Cohort, settings: CompareSettings, progress: Progress) -> CompareResult:
    study = Study.of(cohort, settings)
    recipes, splits = _Recipes.of(study, settings), _splits(study.patients, settings)
    assemble = partial(_result, study, settings, recipes, splits)
    validate, share = (
        partial(resampling.run_split, study.patients, recipes.every),
        0.5 if settings.as_published else 1.0,
    )
    trials: list[list[Trial]] = []
    scored = False
    for done in progress.map(validate, splits, "Validating", share):
        trials.append(done)
        scored = scored or not np.isnan(done[0].validation[WITHIN])
        if len(trials) > 1 and scored:
            progress.show(partial(assemble, trials[:]))
    as_published: list[list[Trial]] = []
    if settings.as_published:
        select = partial(published.select_once, published.published_builder(settings, study.patients))
        selections = list(
            progress.map(select, recipes.listed, "Selecting once, as published", 0.1, local=True)
        )
        repeat = partial(published.run_published_split, selections, study.patients.target)
        as_published = list(progress.map(repeat, splits, "Validating as published", 0.4))
    return _concluded(assemble(trials, as_published), study, recipes.deciding[-1])


def estimate_seconds(cohort: Cohort, settings: CompareSettings) -> float:
    study = Study.of(cohort, settings)
    splits = _splits(study.patients, settings)
    one_split = fitting_seconds(study.patients.take(splits[0].training), _Recipes.of(study, settings).every)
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


def _recipe(settings: CompareSettings, model: str, predictors: str) -> Recipe:
    """The verdict must not depend on the selector that was chosen for the other models."""
    selector = None if model == VERDICT_MODEL else settings.selector
    return settings.part(Recipe, model=model, predictors=predictors, selector=selector)


class _Recipes(NamedTuple):
    listed: list[Recipe]
    # The baseline and the fullest set; or features alone; or, with no verdict to give, the first model's fullest.
    deciding: list[Recipe]

    @classmethod
    def of(cls, study: Study, settings: CompareSettings) -> Self:
        sets = _predictor_sets(study, settings)
        alone = _recipe(settings, study.patients.target.plain_model, "scanner").replace(selector="none")
        listed = ([alone] if "scanner" in sets else []) + [
            _recipe(settings, model, predictors)
            for model in dict.fromkeys(settings.models)
            for predictors in sets
            if predictors != "scanner"
        ]
        if contrast := _contrast(study, sets):
            return cls(listed, [_recipe(settings, VERDICT_MODEL, name) for name in reversed(contrast)])
        if _has_features_alone(study, sets):
            return cls(listed, [_recipe(settings, VERDICT_MODEL, "radiomic")])
        return cls(listed, [next(recipe for recipe in listed if recipe.predictors == sets[-1])])

    @property
    def every(self) -> list[Recipe]:
        return list(dict.fromkeys([*self.listed, *self.deciding]))


def _has_features_alone(study: Study, present: list[str]) -> bool:
    return "radiomic" in present and not study.patients.clinical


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
    p_values = holm([gain.p_value for gain in gains])
    return [
        Difference(first=first, second=second, gain=gain, adjusted_p_value=p_value)
        for (first, second), gain, p_value in zip(pairs, gains, p_values, strict=True)
    ]


def _result(
    study: Study,
    settings: CompareSettings,
    recipes: _Recipes,
    splits: list[Split],
    trials: Sequence[list[Trial]],
    published_trials: Sequence[list[Trial]] = (),
) -> CompareResult:
    listed, unit = recipes.listed, "folds" if settings.folds else "splits"
    contenders, table_order = {}, np.argsort(id_order(study.cohort))
    for index, recipe in enumerate(recipes.every):
        own = HeldOut([split[index] for split in trials], splits, unit)
        as_published = [split[index] for split in published_trials if recipe in listed]
        contenders[recipe] = Contender(
            model=recipe.model,
            predictors=recipe.predictors,
            performance=own.performance,
            selection_frequency=own.selection_frequency,
            warnings=own.warnings,
            scores=own.mean_scores(len(table_order))[table_order],
            pooled=_pooled(study.patients, own) if settings.folds else None,
            as_published=HeldOut(as_published, splits).performance if as_published else None,
        )
    present = _predictor_sets(study, settings)
    absent = ", ".join(PREDICTORS[name] for name in settings.predictors if name not in present)
    contrast, roles, shown = (
        _contrast(study, present),
        study.cohort.roles,
        [contenders[recipe] for recipe in listed],
    )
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
        volume={name: study.cohort.table[name].isna().mean() for name in filter(None, [roles.volume])},
        unassigned=list(roles.unassigned),
        contrast=contrast,
        contenders=shown,
        deciding=[contenders[recipe] for recipe in recipes.deciding],
        differences=_differences(shown, contrast),
        left_out_scanners=list(study.patients.scanners[: len(trials)]) if settings.by_scanner else [],
    )


def _concluded(result: CompareResult, study: Study, recipe: Recipe) -> CompareResult:
    settings, lead, cohort = result.settings, result.lead, study.cohort
    parts: dict[str, Any] = _leading(recipe, study)
    if result.contrast:
        test, baseline = DirectTest.of(study, settings.seed), result.deciding[0].performance
        parts["gain"] = Gain.of(
            lead.performance, baseline, test, study.population.patients, settings.useful_gain
        )
    elif _has_features_alone(study, [lead.predictors]):
        parts["p_against_chance"] = DirectTest.of(study, settings.seed).p_value
    named = filter(None, [cohort.roles.id, cohort.roles.patient, cohort.roles.scanner])
    parts["rows"] = {name: cohort.table[name].astype("str").fillna(UNKNOWN).tolist() for name in named}
    parts["rows"]["outcome"] = target_of(cohort).events.astype(int).tolist()
    return result.model_copy(update=parts)


def _leading(recipe: Recipe, study: Study) -> dict[str, list[str]]:
    """From one more fit, on all patients, which scores nobody."""
    weights = Builder(recipe, study.patients).fit(recipe).weights()
    features = {name: weight for name, weight in weights.items() if name not in study.patients.clinical}
    return {"leading": leading(weights), "leading_features": leading(features)}


def _pooled(patients: Patients, folds: HeldOut) -> float:
    return patients.target.take(folds.rows).concordance(folds.scores, np.zeros_like(folds.rows))
