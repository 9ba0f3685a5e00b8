"""The sparse model, its coefficients and its optimism."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import LassoSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Array, Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.performance import AUC, OVERALL_AUC, Spread
from radiomics_core.evaluation.splits import bootstrap_rows, random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.lasso import Lasso
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import equivalent_sets, resolve_predictors
from radiomics_core.pipeline.published import published_builder, select_once
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.pipeline.terms import Term, terms_of
from radiomics_core.running.progress import Progress
from radiomics_core.solvers.thresholds import assess


class SparseModel(Record):
    predictors: str
    intercept: float
    terms: list[Term]
    lambdas: Array
    deviance: Array
    deviance_se: Array
    chosen_index: int
    non_zero: Array  # per lambda
    path: dict[str, Array]  # per SD, of the columns that ever enter
    apparent: Array  # within-scanner AUC and overall AUC
    # Per bootstrap, and in each the two AUCs: on its sample, on all patients, and out of bag.
    bootstraps: Array = np.empty((0, 3, 2))
    selection_frequency: dict[str, float] = {}
    warnings: list[str] = []
    published_auc: float | None = None

    def out_of_bag(self, metric: int = AUC) -> Spread:
        return Spread.of(self.bootstraps.reshape(-1, 3, 2)[:, 2, metric])

    def corrected(self, metric: int = AUC) -> float:
        return _corrected(self.apparent, self.bootstraps.reshape(-1, 3, 2), metric)

    def summary(self) -> dict[str, Any]:
        return {
            "predictors": self.predictors,
            "intercept": self.intercept,
            "coefficients": {term.column: term.coefficient for term in self.terms},
            "lambda": float(self.lambdas[self.chosen_index]),
            "apparent_auc": float(self.apparent[AUC]),
            "corrected_auc": self.corrected(),
            "held_out_auc": self.out_of_bag().mean,
            "overall_auc": self.out_of_bag(OVERALL_AUC).mean,
            "as_published_auc": self.published_auc,
            "selection_frequency": self.selection_frequency,
            "warnings": self.warnings,
        }


class LassoResult(Result):
    settings: LassoSettings
    models: list[SparseModel]  # the one asked for, then the clinical-only one

    def summary(self) -> dict[str, Any]:
        clinical = self.models[1].summary() if len(self.models) > 1 else None
        return super().summary() | self.models[0].summary() | {"clinical_only": clinical}


class _Refit(NamedTuple):
    aucs: Floats
    variables: list[str]
    warnings: list[str]


def run(cohort: Cohort, settings: LassoSettings, progress: Progress) -> LassoResult:
    study, recipes = Study.of(cohort, settings), _recipes(cohort, settings)
    builder, samples = Builder(settings, study.patients), range(settings.bootstraps)
    if not builder.training.candidates(recipes[0].predictors).variables:
        raise InputError(f"No candidate variable varies enough to fit a LASSO. {' '.join(study.notes)}")
    recipes = [recipe for recipe in recipes if builder.training.candidates(recipe.predictors).variables]
    share = 0.49 if settings.as_published else 0.98
    models = list(
        progress.map(partial(_on_everyone, builder), recipes, "Fitting on all patients", 0.02, local=True)
    )
    result = LassoResult(population=study.population, notes=study.notes, settings=settings, models=models)
    progress.show(result.model_copy)
    refits: list[list[_Refit]] = []
    for done in progress.map(partial(_bootstrap, study.patients, recipes), samples, "Bootstrapping", share):
        refits.append(done)
        progress.show(partial(_with_bootstraps, result, refits[:]))
    result = _with_bootstraps(result, refits)
    if settings.as_published and samples:
        refit = partial(_published_refit, published_builder(settings, study.patients), recipes[0])
        aucs = np.array(list(progress.map(refit, samples, "Bootstrapping as published", share)))
        first = result.models[0]
        first = first.model_copy(update={"published_auc": _corrected(first.apparent, aucs, OVERALL_AUC)})
        result = result.model_copy(update={"models": [first, *result.models[1:]]})
    return result


def estimate_seconds(cohort: Cohort, settings: LassoSettings) -> float:
    one = fitting_seconds(Study.of(cohort, settings).patients, _recipes(cohort, settings), with_cutoff=False)
    return one * (1 + settings.bootstraps * (1 + settings.as_published))


def smaller(settings: LassoSettings, factor: float) -> LassoSettings:
    return settings.replace(bootstraps=max(2, int(settings.bootstraps * factor)))


def _recipes(cohort: Cohort, settings: LassoSettings) -> list[Recipe]:
    sets = [resolve_predictors(cohort.roles, settings.predictors)]
    sets += ["clinical"] if "clinical" in equivalent_sets(cohort.roles) else []
    return [settings.part(Recipe, model="lasso", predictors=name) for name in dict.fromkeys(sets)]


def _on_everyone(builder: Builder, recipe: Recipe) -> SparseModel:
    design, events = builder.training.candidates(recipe.predictors), builder.training.events
    lasso = Lasso(recipe.seed, settings=recipe.of_model(recipe.model))
    lasso.fit(design, events)
    columns = list(compress((column for v in design.variables for column in v.columns), lasso.candidates_))
    per_sd = lasso.candidate_path * design.values.std(0)[lasso.candidates_]
    return SparseModel(
        predictors=recipe.predictors,
        intercept=lasso.intercept_,
        terms=terms_of(lasso, design, recipe),
        lambdas=lasso.lambdas_,
        deviance=lasso.deviance_,
        deviance_se=lasso.deviance_se_,
        chosen_index=lasso.chosen_index_,
        non_zero=(per_sd != 0).sum(1),
        path={columns[index]: per_sd[:, index] for index in np.flatnonzero(per_sd.any(0))},
        apparent=_aucs(lasso.decision_function(design.values), events, design.scanner),
        warnings=lasso.warnings(),
    )


def _aucs(scores: Floats, events: Bools, scanner: Ints) -> Floats:
    return assess(scores, events, scanner, 0.0)[[AUC, OVERALL_AUC]]


def _sample(recipe: Recipe, events: Bools, index: int) -> Ints:
    return bootstrap_rows(events, random_stream(recipe.seed, "bootstrap", index))


def _scored(stage: ModelStage, everyone: Design, events: Bools, rows: Ints) -> Floats:
    scores, out_of_bag = stage.scores(everyone), np.bincount(rows, minlength=len(events)) == 0
    parts = rows, np.arange(len(events)), out_of_bag
    return np.array([_aucs(scores[part], events[part], everyone.scanner[part]) for part in parts])


def _bootstrap(patients: Patients, recipes: Sequence[Recipe], index: int) -> list[_Refit]:
    rows = _sample(recipes[0], patients.events, index)
    builder = Builder(recipes[0], patients.take(rows))
    everyone = CandidateSets(builder.preparer, patients)
    pooled = [resampling.POOLED_STATISTICS] if builder.preparer.scanners_without_statistics(patients) else []
    stages = [(builder.fit(recipe), everyone.candidates(recipe.predictors)) for recipe in recipes]
    return [
        _Refit(
            _scored(stage, design, patients.events, rows), stage.variables_used(), stage.warnings() + pooled
        )
        for stage, design in stages
    ]


def _published_refit(builder: Builder, recipe: Recipe, index: int) -> Floats:
    _, selector, design = select_once(builder, recipe)
    events = builder.training.events
    rows = _sample(recipe, events, index)
    return _scored(ModelStage.fit(recipe, selector, design.take(rows), events[rows]), design, events, rows)


def _corrected(apparent: Floats, bootstraps: Floats, metric: int) -> float:
    return float(apparent[metric] - Spread.of(bootstraps[:, 0, metric] - bootstraps[:, 1, metric]).mean)


def _with_bootstraps(result: LassoResult, refits: list[list[_Refit]]) -> LassoResult:
    if not refits:
        return result
    models = [
        model.model_copy(
            update={
                "bootstraps": np.array([refit.aucs for refit in own]),
                "selection_frequency": resampling.selection_frequency([refit.variables for refit in own]),
                "warnings": model.warnings
                + resampling.counted_warnings([refit.warnings for refit in own], "samples"),
            }
        )
        for model, own in zip(result.models, zip(*refits, strict=True), strict=True)
    ]
    return result.model_copy(update={"models": models})
