"""The settings file, which repeats a whole study from the command line."""

import json
from collections.abc import Sequence
from typing import Any, Self

from pydantic import ValidationError

from radiomics_core import __version__
from radiomics_core.analyses.result import Result
from radiomics_core.base.errors import InputError
from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES, analysis_of
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.report.checklists import Answers
from radiomics_core.running.portion import Portion
from radiomics_core.running.progress import Progress
from radiomics_core.scans.settings import ExtractionSettings

VERSION = 1


class Plan(Record):
    """`digest` recognises the cohort that the study was first run on."""

    version: int = VERSION
    made_with: str = __version__
    digest: str
    cohort: CohortSpec
    analyses: list[tuple[str, dict[str, Any]]]
    left_out: list[str] = []  # results in the report that came from other files
    answers: Answers = Answers()
    extraction: ExtractionSettings | None = None

    @classmethod
    def of(
        cls, cohort: Cohort, spec: CohortSpec, analyses: Sequence[tuple[str, Settings]], **more: Any
    ) -> Self:
        return cls(digest=cohort.digest, cohort=spec, analyses=[], **more).with_analyses(analyses)

    def with_analyses(self, analyses: Sequence[tuple[str, Settings]]) -> Self:
        steps = [(name, settings.model_dump(mode="json")) for name, settings in analyses]
        return self.model_copy(update={"analyses": steps})

    @classmethod
    def from_text(cls, text: bytes, source: str) -> Self:
        try:
            content = json.loads(text)
            if content["version"] > VERSION:
                raise InputError(f"{source} was written by a newer Radiomics Workbench. Upgrade to open it.")
            plan = cls.model_validate(content)
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, ValidationError):
            raise InputError(
                f"{source} is not a settings file of Radiomics Workbench, or it is damaged."
            ) from None
        if unknown := [name for name, _ in plan.analyses if name not in ANALYSES]:
            raise InputError(f"{source} asks for an analysis called {unknown[0]}, and there is none.")
        return plan

    def to_text(self) -> str:
        return self.model_dump_json(indent=2)

    def run(self, cohort: Cohort, progress: Progress) -> list[Result]:
        steps = [(ANALYSES[name], ANALYSES[name].settings(**settings)) for name, settings in self.analyses]
        return [
            analysis.run(cohort, settings, Portion(progress, 1 / len(steps))) for analysis, settings in steps
        ]


def repeatable(result: Result) -> tuple[str, Settings]:
    analysis = analysis_of(result)
    return analysis.name, analysis.code.repeated_by(result)
