"""Which features pass the univariable screen, on all patients? Nothing is scored here."""

from typing import Any

from radiomics_core.analyses.kept import kept_with_cohort
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.settings import ScreenSettings
from radiomics_core.analyses.study import Study
from radiomics_core.base.records import Record
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.models.design import Design
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.running.progress import Progress
from radiomics_core.selection.screen import screen_features


class Screened(Record):
    feature: str
    median_auc: float
    kept: bool
    displaced_by: str | None  # the better feature that it correlates with
    correlation: float | None


class ScreenResult(Result):
    settings: ScreenSettings
    features: list[Screened]  # best first
    set_aside: dict[str, str]

    @property
    def selected(self) -> list[str]:
        return [row.feature for row in self.features if row.kept]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "selected": self.selected,
            "features": [dict(row) for row in self.features],
        }


def run(cohort: Cohort, settings: ScreenSettings, progress: Progress) -> ScreenResult:
    study, design = _prepared(cohort, settings.part(PreparationSettings))
    ranking = screen_features(design, study.patients.target, settings, settings.seed)
    names = [design.variables[index].name for index in ranking.variables]
    kept = set(ranking.kept[: settings.max_screened].tolist())
    features = [
        Screened(
            feature=names[position],
            median_auc=auc,
            kept=variable in kept,
            displaced_by=None if by in (-1, position) else names[by],
            correlation=None if by in (-1, position) else correlation,
        )
        for position, (variable, auc, by, correlation) in enumerate(zip(*ranking, strict=True))
    ]
    return ScreenResult(
        population=study.population,
        notes=study.notes,
        settings=settings,
        features=features,
        set_aside=study.set_aside,
    )


@kept_with_cohort
def _prepared(cohort: Cohort, preparation: PreparationSettings) -> tuple[Study, Design]:
    study = Study.of(cohort, preparation)
    return study, study.features()
