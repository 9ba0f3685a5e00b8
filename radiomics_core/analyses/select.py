"""Which variables? The search itself, then its held-out AUC, then what chance would give."""

from functools import partial
from itertools import compress
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import SelectSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.performance import OVERALL, Performance
from radiomics_core.evaluation.splits import Shuffles, random_stream
from radiomics_core.models import MODELS
from radiomics_core.models.design import Design
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.builder import Builder, ModelStage, check_serves, new_selector
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.frozen.equation import Equation
from radiomics_core.pipeline.frozen.stating import fitted_equation
from radiomics_core.pipeline.held_out import HeldOut
from radiomics_core.pipeline.predictors import resolve_predictors
from radiomics_core.pipeline.published import published_builder
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.pipeline.terms import Term, terms_of
from radiomics_core.running.portion import Portion
from radiomics_core.running.progress import Progress
from radiomics_core.selection import SELECTORS
from radiomics_core.selection.search import Fitness
from radiomics_core.selection.selector import Selector, Trace
from radiomics_core.selection.settings import Searching
from radiomics_core.targets.target import Target

QUICK_BAND_SECONDS = 120


class SelectResult(Result):
    settings: SelectSettings
    finished: bool = False
    candidates: int
    selected: list[str] = []
    leading: list[str] = []
    trace: Trace | None = None
    search_auc: float | None = None
    terms: list[Term] = []  # of a calibrated linear model
    equation: Equation | None = None  # likewise
    held_out: Performance | None = None
    fold_share: dict[str, float] = {}
    chance_traces: list[list[float]] = []
    band_skipped: bool = False
    published_auc: float | None = None

    def summary(self) -> dict[str, Any]:
        estimate = self.held_out.held_out() if self.held_out else None
        key = self.kind.concordance_key
        return super().summary() | {
            "method": self.settings.selector,
            "model": self.settings.model,
            "selected": self.selected,
            "tuning": self.trace.tuning if self.trace else {},
            f"search_{key}": self.search_auc,
            "evaluations": self.trace.evaluations if self.trace else 0,
            f"held_out_{key}": estimate and estimate.value,
            "held_out_interval": estimate and [estimate.low, estimate.high],
            f"overall_{key}": self.held_out and self.held_out.held_out(OVERALL).value,
            **{
                rate: self.held_out and self.held_out.held_out(rate).value
                for rate in self.kind.headline_rates
            },
            "selection_frequency": self.fold_share,
            f"chance_search_{key}s": [trace[-1] for trace in self.chance_traces],
            f"as_published_{key}": self.published_auc,
        }


def run(cohort: Cohort, settings: SelectSettings, progress: Progress) -> SelectResult:
    study, recipe = _study_and_recipe(cohort, settings)
    target = study.patients.target
    builder = Builder(recipe, study.patients)
    design = builder.training.candidates(recipe.predictors)
    check_serves(recipe, target)
    if not design.variables:
        raise InputError(f"No candidate variable varies enough to select from. {' '.join(study.notes)}")
    folds = (
        []
        if settings.search_only
        else resampling.k_folds(study.patients, settings.outer_folds, settings.seed)
    )
    wants_band = _can_have_band(settings) and settings.chance_band != "never"
    result = SelectResult(
        population=study.population, notes=study.notes, settings=settings, candidates=len(design.variables)
    )

    def update(**parts: Any) -> None:
        nonlocal result
        so_far = result = result.model_copy(update=parts)
        progress.show(lambda: so_far)

    # The search is one unit of work; so is each fold and shuffle. Whether the band runs is known only after it.
    before_band = 1 + len(folds) + settings.as_published
    search_share = 1 / (before_band + (settings.shuffles if wants_band else 0))
    selector, moments = new_selector(recipe), [perf_counter()]
    for _ in selector.steps(design, target, Portion(progress, search_share)):
        update(**_search_so_far(selector, design))
        moments.append(perf_counter())
    update(**_final_fit(study.cohort, recipe, builder, selector, result))
    band_seconds = median(np.diff(moments)) * len(moments) * settings.shuffles
    runs_band = wants_band and (settings.chance_band == "always" or band_seconds <= QUICK_BAND_SECONDS)
    unit = (1 - search_share) / max(1, before_band - 1 + (settings.shuffles if runs_band else 0))

    if folds:
        held_out = HeldOut.of(study.patients, recipe, folds, progress, unit * len(folds))
        update(
            held_out=held_out.performance,
            fold_share=held_out.selection_frequency,
            notes=result.notes + held_out.notes,
        )
    if settings.as_published:
        everyone = published_builder(recipe, study.patients).training.candidates(recipe.predictors)
        published = new_selector(recipe)
        list(published.steps(everyone, target, Portion(progress, unit)))
        update(published_auc=_own_auc(recipe, published, everyone, target))
    if runs_band:
        shuffled, shuffles = partial(_shuffled_trace, recipe, design, target), range(settings.shuffles)
        for trace in progress.map(shuffled, shuffles, "Searching on shuffled outcomes", unit * len(shuffles)):
            update(chance_traces=[*result.chance_traces, trace])
    return result.model_copy(update={"finished": True, "band_skipped": wants_band and not runs_band})


def estimate_seconds(cohort: Cohort, settings: SelectSettings) -> float:
    study, recipe = _study_and_recipe(cohort, settings)
    band = settings.shuffles if settings.chance_band == "always" and _can_have_band(settings) else 0
    repeats = 0 if settings.search_only else settings.outer_folds - 1 + band
    return fitting_seconds(study.patients, [recipe]) * (1 + settings.as_published + repeats)


def smaller(settings: SelectSettings, factor: float) -> SelectSettings:
    return settings.shortened(factor) or settings.replace(outer_folds=2, model="logistic")


def _can_have_band(settings: SelectSettings) -> bool:
    return SELECTORS[settings.selector].has_chance_band and not settings.search_only


def _study_and_recipe(cohort: Cohort, settings: SelectSettings) -> tuple[Study, Recipe]:
    predictors = resolve_predictors(cohort.roles, settings.predictors)
    return Study.of(cohort, settings), settings.part(Recipe, model=settings.model, predictors=predictors)


def _search_so_far(selector: Selector, design: Design) -> dict[str, Any]:
    trace = selector.trace(design)
    selected = [variable.name for variable in compress(design.variables, selector.chosen_)]
    return {"selected": selected, "trace": trace, "search_auc": trace and trace.best[-1]}


def _final_fit(
    cohort: Cohort, recipe: Recipe, builder: Builder, selector: Selector, so_far: SelectResult
) -> dict[str, Any]:
    design, target = builder.training.candidates(recipe.predictors), builder.target
    selector = selector.for_model(MODELS[recipe.model])
    stage = ModelStage.fit(recipe, selector, design, target)
    return {
        "selected": stage.variables_used(),
        "leading": stage.leading_variables(),
        "search_auc": _own_auc(recipe, selector, design, target),
        "terms": terms_of(stage.model, stage.training, recipe) if stage.model.is_calibrated else [],
        "equation": fitted_equation(cohort, recipe, builder.preparer, stage),
        "notes": so_far.notes + stage.warnings(),
    }


def _own_auc(recipe: Recipe, selector: Selector, design: Design, target: Target) -> float:
    """Cross-validated on the very patients that chose the variables, so optimistic."""
    if trace := selector.trace(design):
        return trace.best[-1]
    chosen = selector.for_model(MODELS[recipe.model]).transform(design)
    if not chosen.variables:
        return 0.5
    fitness = Fitness(chosen, target, selector.model, recipe.group(Searching).search_folds)
    return float(fitness(np.ones((1, len(chosen.variables)), bool), np.empty((1, 0)))[0])


def _shuffled_trace(recipe: Recipe, design: Design, target: Target, index: int) -> list[float]:
    """The preparation never reads the outcome, so only the search is repeated."""
    shuffled = target.take(
        Shuffles(design.scanner, design.patient).draw(random_stream(recipe.seed, "chance band", index))
    )
    trace = new_selector(recipe).fit(design, shuffled).trace(design)
    return trace.best if trace else []
