"""The sparse model, its coefficients and its optimism."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import LassoSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.arrays import Ints
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Array, Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.performance import OVERALL, WITHIN, Metrics, Spread
from radiomics_core.evaluation.splits import bootstrap_rows, random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.lasso import Lasso
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.builder import Builder, CandidateSets, ModelStage
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.frozen.equation import Equation
from radiomics_core.pipeline.frozen.equation_table import whole_table
from radiomics_core.pipeline.frozen.stating import fitted_equation
from radiomics_core.pipeline.held_out import counted_warnings, selection_frequency
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import equivalent_sets, resolve_predictors
from radiomics_core.pipeline.published import published_builder, select_once
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.pipeline.terms import Term, terms_of
from radiomics_core.running.progress import Progress
from radiomics_core.targets.target import Target


class Bootstrap(NamedTuple):
    """How the model that was fitted on one sample did."""

    on_sample: Metrics
    on_everyone: Metrics
    out_of_bag: Metrics


class SparseModel(Record):
    predictors: str
    intercept: float  # of the equation: it does not go with the terms, some of which are per SD
    terms: list[Term]
    equation: Equation | None = None
    leading: list[str]
    lambdas: Array
    deviance: Array
    deviance_se: Array
    chosen_index: int
    non_zero: Array  # per lambda
    path: dict[str, Array]  # per SD, of the columns that ever enter
    apparent: Metrics
    bootstraps: list[Bootstrap] = []
    selection_frequency: dict[str, float] = {}
    warnings: list[str] = []
    as_published: float | None = None

    def out_of_bag(self, metric: str = WITHIN) -> Spread:
        return Spread.of(np.array([sample.out_of_bag[metric] for sample in self.bootstraps]))

    def corrected(self) -> float:
        return _corrected(self.apparent, self.bootstraps, WITHIN)

    def summary(self, key: str) -> dict[str, Any]:
        return {
            "predictors": self.predictors,
            "intercept": self.intercept,
            "coefficients": {term.column: term.coefficient for term in self.terms},
            "equation": self.equation
            and [row.dropna().to_dict() for _, row in whole_table(self.equation).iterrows()],
            "lambda": float(self.lambdas[self.chosen_index]),
            f"apparent_{key}": self.apparent[WITHIN],
            f"corrected_{key}": self.corrected(),
            f"held_out_{key}": self.out_of_bag().mean,
            f"overall_{key}": self.out_of_bag(OVERALL).mean,
            f"as_published_{key}": self.as_published,
            "selection_frequency": self.selection_frequency,
            "warnings": self.warnings,
        }


class LassoResult(Result):
    settings: LassoSettings
    models: list[SparseModel]  # the one asked for, then the clinical-only one

    @property
    def equation(self) -> Equation | None:
        return self.models[0].equation

    def summary(self) -> dict[str, Any]:
        asked, *clinical = (model.summary(self.kind.concordance_key) for model in self.models)
        return super().summary() | asked | {"clinical_only": next(iter(clinical), None)}


class _Refit(NamedTuple):
    scored: Bootstrap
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
        progress.map(
            partial(_on_everyone, study.cohort, builder), recipes, "Fitting on all patients", 0.02, local=True
        )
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
        scored = list(progress.map(refit, samples, "Bootstrapping as published", share))
        first = result.models[0]
        first = first.model_copy(update={"as_published": _corrected(first.apparent, scored, OVERALL)})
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


def _on_everyone(cohort: Cohort, builder: Builder, recipe: Recipe) -> SparseModel:
    stage = builder.fit(recipe)
    design, lasso = stage.training, stage.model
    assert isinstance(lasso, Lasso)
    columns = list(compress((column for v in design.variables for column in v.columns), lasso.candidates_))
    per_sd = lasso.candidate_path * design.values.std(0)[lasso.candidates_]
    return SparseModel(
        predictors=recipe.predictors,
        intercept=lasso.intercept_,
        terms=terms_of(lasso, design, recipe),
        equation=fitted_equation(cohort, recipe, builder.preparer, stage),
        leading=stage.leading_variables(),
        lambdas=lasso.lambdas_,
        deviance=lasso.deviance_,
        deviance_se=lasso.deviance_se_,
        chosen_index=lasso.chosen_index_,
        non_zero=(per_sd != 0).sum(1),
        path={columns[index]: per_sd[:, index] for index in np.flatnonzero(per_sd.any(0))},
        apparent=builder.target.concordances(lasso.decision_function(design.values), design.scanner),
        warnings=lasso.warnings(),
    )


def _sample(recipe: Recipe, target: Target, patient: Ints, index: int) -> Ints:
    return bootstrap_rows(target.strata, patient, random_stream(recipe.seed, "bootstrap", index))


def _scored(stage: ModelStage, everyone: Design, target: Target, rows: Ints) -> Bootstrap:
    scores, out_of_bag = stage.scores(everyone), np.bincount(rows, minlength=len(target)) == 0
    parts = rows, np.arange(len(target)), out_of_bag
    return Bootstrap(
        *(target.take(part).concordances(scores[part], everyone.scanner[part]) for part in parts)
    )


def _bootstrap(patients: Patients, recipes: Sequence[Recipe], index: int) -> list[_Refit]:
    rows = _sample(recipes[0], patients.target, patients.patient, index)
    builder = Builder(recipes[0], patients.take(rows))
    everyone = CandidateSets(builder.preparer, patients)
    pooled = [resampling.POOLED_STATISTICS] if builder.preparer.scanners_without_statistics(patients) else []
    stages = [(builder.fit(recipe), everyone.candidates(recipe.predictors)) for recipe in recipes]
    return [
        _Refit(
            _scored(stage, design, patients.target, rows), stage.variables_used(), stage.warnings() + pooled
        )
        for stage, design in stages
    ]


def _published_refit(builder: Builder, recipe: Recipe, index: int) -> Bootstrap:
    _, selector, design = select_once(builder, recipe)
    target = builder.target
    rows = _sample(recipe, target, design.patient, index)
    return _scored(
        ModelStage.fit(recipe, selector, design.take(rows), target.take(rows)), design, target, rows
    )


def _corrected(apparent: Metrics, bootstraps: Sequence[Bootstrap], metric: str) -> float:
    optimism = [sample.on_sample[metric] - sample.on_everyone[metric] for sample in bootstraps]
    return apparent[metric] - Spread.of(np.array(optimism)).mean


def _with_bootstraps(result: LassoResult, refits: list[list[_Refit]]) -> LassoResult:
    if not refits:
        return result
    models = [
        model.model_copy(
            update={
                "bootstraps": [refit.scored for refit in own],
                "selection_frequency": selection_frequency([refit.variables for refit in own]),
                "warnings": model.warnings + counted_warnings([refit.warnings for refit in own], "samples"),
            }
        )
        for model, own in zip(result.models, zip(*refits, strict=True), strict=True)
    ]
    return result.model_copy(update={"models": models})
