"""The settings file, which repeats a whole study from the command line."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Self

from radiomics_core import __version__
from radiomics_core.analyses.result import Result
from radiomics_core.base.errors import InputError
from radiomics_core.base.phrases import listed
from radiomics_core.base.records import Record
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES, analysis_of
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.reading.resolved import resolved
from radiomics_core.report import format_1
from radiomics_core.report.checklists import Answers
from radiomics_core.report.document import Report
from radiomics_core.running.portion import Portion
from radiomics_core.running.progress import Progress
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.workspace.stored_settings import Chosen, restored

VERSION = 2


class Plan(Record):
    """`digest` recognises the cohort that the study was first run on. Settings are kept as the file has them."""

    version: int = VERSION
    made_with: str = __version__
    digest: str
    cohort: dict[str, Any]
    analyses: list[tuple[str, dict[str, Any]]]
    methods: dict[str, int]  # the version of each analysis
    left_out: list[str] = []  # results in the report that came from other files
    answers: dict[str, Any] = {}
    extraction: dict[str, Any] | None = None

    @classmethod
    def of(
        cls,
        cohort: Cohort,
        spec: CohortSpec,
        analyses: Sequence[tuple[str, Settings]],
        left_out: Sequence[str] = (),
        answers: Answers | None = None,
        extraction: ExtractionSettings | None = None,
    ) -> Self:
        return cls(
            digest=cohort.digest,
            cohort=resolved(spec, cohort).model_dump(mode="json"),
            analyses=[(name, settings.model_dump(mode="json")) for name, settings in analyses],
            methods={name: ANALYSES[name].version for name, _ in analyses},
            left_out=list(left_out),
            answers=(answers or Answers()).model_dump(mode="json"),
            extraction=extraction.model_dump(mode="json") if extraction else None,
        )

    @classmethod
    def from_text(cls, text: bytes, source: str) -> Self:
        try:
            content = json.loads(text)
            if content["version"] > VERSION:
                raise InputError(f"{source} was written by a newer Radiomics Workbench. Upgrade to open it.")
            plan = cls.model_validate(format_1.upgraded(content) if content["version"] == 1 else content)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{source} is not a settings file of Radiomics Workbench, or it is damaged."
            ) from None
        unknown = [name for name, _ in plan.analyses if name not in ANALYSES]
        if unknown and not plan._is_of_another_release:
            raise InputError(f"{source} asks for an analysis called {unknown[0]}, and there is none.")
        return plan

    def to_text(self) -> str:
        return self.model_dump_json(indent=2)

    @property
    def spec(self) -> CohortSpec:
        return self._read(CohortSpec, self.cohort)[0]

    @property
    def steps(self) -> list[tuple[str, Settings]]:
        return [
            (name, self._read(ANALYSES[name].settings, values)[0])
            for name, values in self.analyses
            if name in ANALYSES
        ]

    def run(self, cohort: Cohort, progress: Progress) -> Report:
        steps = self.steps
        results = [
            ANALYSES[name].run(cohort, settings, Portion(progress, 1 / len(steps)))
            for name, settings in steps
        ]
        extraction = self._read(ExtractionSettings, self.extraction)[0] if self.extraction else None
        return Report(results, self._read(Answers, self.answers)[0], extraction)

    def changes(self, cohort: Cohort) -> list[str]:
        """Why the numbers may differ from those of the study as it was first run."""
        return [*self._changes_of_cohort(cohort), *self._changes_of_methods(), *self._changes_of_settings()]

    @property
    def _is_of_another_release(self) -> bool:
        return (self.version, self.made_with) != (VERSION, __version__)

    def _read(self, kind: type[Chosen], values: dict[str, Any]) -> tuple[Chosen, list[str]]:
        """In a file of this very release, a setting that is not valid is a typing mistake."""
        return restored(kind, values) if self._is_of_another_release else (kind(**values), [])

    def _changes_of_cohort(self, cohort: Cohort) -> Iterator[str]:
        if self.version == 1:
            if format_1.digest(cohort) != self.digest:
                yield (
                    "This is not the cohort that the settings file was made on, so the numbers may differ. Either "
                    "the files differ, or this release reads them or proposes their roles in another way."
                )
        elif cohort.digest != self.digest:
            yield "These files do not give the cohort that the settings file was made on, so the numbers will differ."
            before, now = self.spec.role, cohort.roles.by_column()
            if columns := [name for name in before | now if before.get(name) != now.get(name)]:
                yield f"Columns that are new, gone or in another role: {listed(columns)}."

    def _changes_of_methods(self) -> Iterator[str]:
        if gone := [name for name, _ in self.analyses if name not in ANALYSES]:
            yield f"Not repeated, because this release no longer has it: {', '.join(gone)}."
        changed = [a.title for a in ANALYSES.values() if self.methods.get(a.name, a.version) != a.version]
        if changed:
            yield (
                "These methods have changed since the settings file was made, so their numbers may differ: "
                f"{', '.join(changed)}."
            )

    def _changes_of_settings(self) -> Iterator[str]:
        parts: list[tuple[type[Settings], dict[str, Any]]] = [(CohortSpec, self.cohort)]
        parts += [(ANALYSES[name].settings, values) for name, values in self.analyses if name in ANALYSES]
        new, gone, refused = set(), set(), set()
        for kind, values in parts:
            new |= kind.owners().keys() - values.keys()
            gone |= values.keys() - kind.owners().keys()
            refused |= set(self._read(kind, values)[1]) & kind.owners().keys()
        for names, fate in [
            (new, "that the file does not have, and that take their defaults"),
            (gone, "that no longer exist, and are passed over"),
            (refused, "whose values are no longer allowed, and that take their defaults"),
        ]:
            if names:
                yield f"Settings {fate}: {', '.join(sorted(names))}."


def repeatable(result: Result) -> tuple[str, Settings]:
    analysis = analysis_of(result)
    return analysis.name, analysis.code.repeated_by(result)
