"""Fit a pipeline on all development patients, and freeze it."""

from typing import Any

import numpy as np

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import FitSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.performance import Performance
from radiomics_core.models import MODELS
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.builder import Builder, ModelStage
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.frozen.equation import Equation
from radiomics_core.pipeline.frozen.freezing import freeze
from radiomics_core.pipeline.frozen.model import Development, RiskModel
from radiomics_core.pipeline.frozen.stating import equation_of, singles_out
from radiomics_core.pipeline.held_out import HeldOut
from radiomics_core.pipeline.predictors import equivalent_sets, resolve_predictors
from radiomics_core.pipeline.recipe import PREDICTORS, Recipe
from radiomics_core.pipeline.terms import Term, terms_of
from radiomics_core.running.progress import Progress
from radiomics_core.targets.target import Target


class FitResult(Result):
    settings: FitSettings
    model: RiskModel
    selected: list[str]
    leading: list[str]
    held_out: Performance
    selection_frequency: dict[str, float]
    terms: list[Term]  # of a calibrated linear model
    # Each term's 95% interval and p-value, only if its variables were fixed in advance.
    intervals: list[tuple[float, float, float]]
    equation_is_private: bool = False

    @property
    def equation(self) -> Equation | None:
        return equation_of(self.model, self.equation_is_private)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "model": self.settings.model,
            "selected": self.selected,
            "coefficients": {term.column: term.coefficient for term in self.terms},
            f"held_out_{self.kind.concordance_key}": self.held_out.held_out().value,
            "cutoff": self.model.cutoff,
            "holds_patient_values": self.model.holds_patient_values,
        }


def run(cohort: Cohort, settings: FitSettings, progress: Progress) -> FitResult:
    study, recipe = Study.of(cohort, settings), _recipe(cohort, settings)
    builder = Builder(recipe, study.patients)
    if not builder.training.candidates(recipe.predictors).variables:
        raise InputError(f"No candidate variable varies enough to fit a model. {' '.join(study.notes)}")
    folds = resampling.k_folds(study.patients, settings.outer_folds, settings.seed)
    baseline = _baseline_recipe(cohort, recipe)
    recipes = [recipe, baseline] if baseline else [recipe]
    share = len(recipes) / (len(folds) + len(recipes))
    stage, *baseline_stages = progress.map(builder.fit, recipes, "Fitting on all patients", share, local=True)
    held_out = HeldOut.of(study.patients, recipe, folds, progress, 1 - share)
    scores = np.full(len(study.patients), np.nan)
    for fold, trial in zip(folds, held_out.trials, strict=True):
        # A fold with no variable gives the event rate, which is not on the model's scale.
        scores[fold.validation] = trial.scores if trial.variables else np.nan
    performance, target = held_out.performance, study.patients.target
    development = Development(
        patients=len(target),
        events=int(target.events.sum()),
        auc=performance.held_out().value,
        roc=performance.roc.tolist(),
        synthetic=cohort.synthetic,
        leading=stage.leading_variables(),
    )
    model = freeze(_name(recipe), study.cohort, recipe, builder, stage, scores, development)
    if baseline:
        model = model.model_copy(
            update={"baseline": _frozen_baseline(study, baseline, builder, *baseline_stages)}
        )
    terms = terms_of(stage.model, stage.training, recipe) if stage.model.is_calibrated else []
    return FitResult(
        population=study.population,
        notes=study.notes + stage.warnings() + held_out.notes,
        settings=settings,
        model=model,
        selected=stage.variables_used(),
        leading=development.leading,
        held_out=performance,
        selection_frequency=held_out.selection_frequency,
        terms=terms,
        equation_is_private=singles_out(study.cohort, recipe, builder.preparer, stage),
        intervals=_intervals(stage, target, terms) if _fixed_in_advance(recipe) else [],
    )


def estimate_seconds(cohort: Cohort, settings: FitSettings) -> float:
    return (
        fitting_seconds(Study.of(cohort, settings).patients, [_recipe(cohort, settings)])
        * settings.outer_folds
    )


def smaller(settings: FitSettings, factor: float) -> FitSettings:
    return settings.shortened(factor) or settings.replace(outer_folds=3)


def _recipe(cohort: Cohort, settings: FitSettings) -> Recipe:
    predictors = resolve_predictors(cohort.roles, settings.predictors)
    return settings.part(Recipe, model=settings.model, predictors=predictors)


def _name(recipe: Recipe) -> str:
    return f"{MODELS.labels[recipe.model]} ({PREDICTORS[recipe.predictors].lower()})"


def _baseline_recipe(cohort: Cohort, recipe: Recipe) -> Recipe | None:
    """What a combined model has to beat, as in a comparison."""
    sets = equivalent_sets(cohort.roles)
    baseline = sets.get("clinical+volume", recipe.predictors)
    is_combined = recipe.predictors == sets["combined"] != baseline
    return recipe.replace(predictors=baseline) if is_combined else None


def _frozen_baseline(study: Study, recipe: Recipe, builder: Builder, stage: ModelStage) -> RiskModel:
    """Only its ranking is used, so inner folds calibrate it well enough. The model itself knows its patients."""
    scores = stage.model.unseen_scores(stage.training, builder.target)
    baseline = freeze(_name(recipe), study.cohort, recipe, builder, stage, scores, None)
    return baseline.model_copy(update={"fingerprints": []})


def _fixed_in_advance(recipe: Recipe) -> bool:
    selector = recipe.selector_for(recipe.model)
    return selector == "none" or (selector == "screen" and recipe.predictors not in ("radiomic", "combined"))


def _intervals(stage: ModelStage, target: Target, terms: list[Term]) -> list[tuple[float, float, float]]:
    """Only for a plain maximum-likelihood fit in which every column has an estimate."""
    model, values = stage.model, stage.training.values
    if not model.is_plain_regression or model.warnings() or len(terms) != values.shape[1]:
        return []
    return [
        (test.low * term.coefficient / test.value, test.high * term.coefficient / test.value, test.p_value)
        for test, term in zip(target.wald_tests(values, stage.training.patient), terms, strict=False)
    ]
