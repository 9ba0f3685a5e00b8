"""Zhou's two tables: three models under CSA, and three selectors under one SVM."""

from functools import partial
from typing import Any

from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import SelectorsSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.evaluation.performance import Performance
from radiomics_core.pipeline import resampling
from radiomics_core.pipeline.builder import Builder
from radiomics_core.pipeline.cost import fitting_seconds
from radiomics_core.pipeline.held_out import HeldOut
from radiomics_core.pipeline.patients import Patients
from radiomics_core.pipeline.predictors import resolve_predictors
from radiomics_core.pipeline.recipe import Recipe
from radiomics_core.running.progress import Progress
from radiomics_core.selection.csa import ClonalSelection
from radiomics_core.selection.settings import Cloning

# Table, model and selector, quickest first. In the second table no selector tunes the SVM, so all share one.
ENTRANTS = [
    ("selectors", "svm-rbf", "backward"),
    ("selectors", "svm-rbf", "forward"),
    ("selectors", "svm-rbf", "csa"),
    ("models", "logistic", "csa"),
    ("models", "svm-rbf", "csa"),
    ("models", "ann", "csa"),
]


class Entrant(Record):
    table: str
    model: str
    selector: str
    selected: list[str]  # on all patients
    performance: Performance


class SelectorsResult(Result):
    settings: SelectorsSettings
    entrants: list[Entrant]

    @property
    def finished(self) -> bool:
        return len(self.entrants) == len(ENTRANTS)

    def summary(self) -> dict[str, Any]:
        tables: dict[str, list[dict[str, Any]]] = {"models": [], "selectors": []}
        for entrant in self.entrants:
            held_out = entrant.performance.held_out
            tables[entrant.table].append(
                {
                    "model": entrant.model,
                    "method": entrant.selector,
                    "selected": entrant.selected,
                    f"held_out_{self.kind.concordance_key}": held_out().value,
                    **{rate: held_out(rate).value for rate in self.kind.headline_rates},
                }
            )
        return super().summary() | tables


def run(cohort: Cohort, settings: SelectorsSettings, progress: Progress) -> SelectorsResult:
    study, recipes = Study.of(cohort, settings), _recipes(cohort, settings)
    folds = resampling.k_folds(study.patients, settings.outer_folds, settings.seed)
    tasks = [(recipe, fold) for recipe in recipes for fold in [None, *folds]]
    done = progress.map(partial(_fit, study.patients), tasks, "Selecting, and again without each fold")
    result = SelectorsResult(population=study.population, notes=study.notes, settings=settings, entrants=[])
    for table, model, selector in ENTRANTS:
        selected, held_out = next(done), HeldOut([next(done) for _ in folds], folds)
        entrant = Entrant(
            table=table, model=model, selector=selector, selected=selected, performance=held_out.performance
        )
        notes = list(dict.fromkeys(result.notes + held_out.notes))
        result = result.model_copy(update={"entrants": [*result.entrants, entrant], "notes": notes})
        progress.show(result.model_copy)
    return result


def estimate_seconds(cohort: Cohort, settings: SelectorsSettings) -> float:
    return (
        fitting_seconds(Study.of(cohort, settings).patients, _recipes(cohort, settings))
        * settings.outer_folds
    )


def smaller(settings: SelectorsSettings, factor: float) -> SelectorsSettings:
    return settings.replace(**ClonalSelection.shortened(settings.group(Cloning), factor))


def _recipes(cohort: Cohort, settings: SelectorsSettings) -> list[Recipe]:
    shared = settings.part(Recipe, predictors=resolve_predictors(cohort.roles, settings.predictors))
    return [
        shared.replace(
            model=model, selector=selector, tune=settings.group(Cloning).tune and table == "models"
        )
        for table, model, selector in ENTRANTS
    ]


def _fit(patients: Patients, task: tuple[Recipe, resampling.Split | None]) -> Any:
    """The variables chosen on all patients, or the trial of one fold."""
    recipe, fold = task
    if fold is None:
        return Builder(recipe, patients).fit(recipe).variables_used()
    return resampling.run_split(patients, [recipe], fold)[0]
