"""Two definitions of the outcome from one column, each through clearance, the screen, LASSO and comparison."""

from dataclasses import replace
from typing import Any

from radiomics_core.analyses import clearance, compare, lasso, screen
from radiomics_core.analyses.compare_result import CompareResult
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import (
    ClearanceSettings,
    CompareSettings,
    LassoSettings,
    OutcomesSettings,
    ScreenSettings,
)
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort, Outcome
from radiomics_core.pipeline.eligibility import for_modelling
from radiomics_core.running.portion import Portion
from radiomics_core.running.progress import Progress


class Definition(Record):
    """Without radiomic features there is no clearance and no screen."""

    clearance: clearance.ClearanceResult | None
    screen: screen.ScreenResult | None
    lasso: lasso.LassoResult
    compare: CompareResult


class OutcomesResult(Result):
    settings: OutcomesSettings
    definitions: list[Definition]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "definitions": [
                {"outcome": definition.compare.population.outcome}
                | {name: part and part.summary() for name, part in definition}
                for definition in self.definitions
            ]
        }


def run(cohort: Cohort, settings: OutcomesSettings, progress: Progress) -> OutcomesResult:
    definitions: list[Definition] = []
    has_features = bool(cohort.roles.radiomic)
    for defined in _both(cohort, settings):
        quick, long = Portion(progress, 0.02), Portion(progress, 0.24)
        definitions.append(
            Definition(
                clearance=clearance.run(defined, settings.part(ClearanceSettings), quick)
                if has_features
                else None,
                screen=screen.run(defined, settings.part(ScreenSettings), quick) if has_features else None,
                lasso=lasso.run(defined, _lasso_settings(settings), long),
                compare=compare.run(defined, settings.part(CompareSettings), long),
            )
        )
        first = definitions[0].compare
        result = OutcomesResult(
            population=first.population, notes=first.notes, settings=settings, definitions=definitions[:]
        )
        progress.show(result.model_copy)
    return result


def estimate_seconds(cohort: Cohort, settings: OutcomesSettings) -> float:
    return 2 * (
        lasso.estimate_seconds(cohort, _lasso_settings(settings)) + compare.estimate_seconds(cohort, settings)
    )


def smaller(settings: OutcomesSettings, factor: float) -> CompareSettings:
    return compare.smaller(settings, factor).replace(bootstraps=max(2, int(settings.bootstraps * factor)))


def _lasso_settings(settings: OutcomesSettings) -> LassoSettings:
    return settings.part(LassoSettings)


def _both(cohort: Cohort, settings: OutcomesSettings) -> list[Cohort]:
    for_modelling(cohort, settings)
    first = cohort.roles.outcome
    assert first is not None
    levels = list(cohort.table[first.column].cat.categories)
    wanted = set(settings.second_positive)
    if not wanted or not wanted < set(levels) or wanted == set(first.positive):
        raise InputError(
            f"The second definition needs some of the levels of {first.column} ({', '.join(levels)}) as its event, "
            f"and other ones than the first ({', '.join(first.positive)})."
        )
    outcome = Outcome(column=first.column, positive=tuple(level for level in levels if level in wanted))
    second = replace(cohort, roles=cohort.roles.model_copy(update={"outcome": outcome}))
    for_modelling(second, settings)
    return [cohort, second]
