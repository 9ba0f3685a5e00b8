"""A whole study as views, which become the HTML file and the workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from radiomics_core.analyses.result import Result
from radiomics_core.catalogue import analysis_of, view_of
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.recipe import PreparationSettings
from radiomics_core.report import methods, rqs, stard
from radiomics_core.report.checklists import Answers
from radiomics_core.report.html import render_html
from radiomics_core.report.workbook import render_workbook
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.views.blocks import Block, Paragraph, Table, Verdict, View

TITLE = "Radiomics study report"


@dataclass(frozen=True)
class Report:
    results: Sequence[Result]
    answers: Answers = field(default_factory=Answers)
    extraction: ExtractionSettings | None = None

    @property
    def prefilled(self) -> Answers:
        robust = bool(self.extraction and self.extraction.robustness)
        evidence = Evidence.of_all(analysis_of(result).code.evidence(result) for result in self.results)
        outcome = next(filter(None, (result.population.outcome for result in self.results)), None)
        return Answers(rqs=rqs.prefilled(evidence, robust), stard=stard.prefilled(evidence, outcome))

    @cached_property
    def views(self) -> list[View]:
        sections = [view_of(result) for result in self.results]
        answers_first = sorted(
            zip(self.results, sections, strict=True), key=lambda pair: not analysis_of(pair[0]).leads_summary
        )
        conclusions: list[Block] = [
            Verdict(f"{section.title}. {block.text}", block.tone) if isinstance(block, Verdict) else block
            for _, section in answers_first
            for block in section.blocks
            if isinstance(block, Verdict | Paragraph)
        ]
        settings = [result.settings for result in self.results]
        if (
            len({own.part(PreparationSettings) for own in settings if isinstance(own, PreparationSettings)})
            > 1
        ):
            conclusions.insert(
                0, Verdict("These analyses differ in their harmonisation or filter; see Methods.", "caution")
            )
        return [
            View("Summary", conclusions),
            *sections,
            methods.view(self.results),
            *self._extraction_views(),
            rqs.view(self.prefilled.rqs | self.answers.rqs),
            stard.view(self.prefilled.stard | self.answers.stard),
        ]

    def html(self) -> str:
        return render_html(TITLE, self.views)

    def workbook(self) -> bytes:
        return render_workbook(self.views)

    def _extraction_views(self) -> list[View]:
        if self.extraction is None:
            return []
        from radiomics_core.scans.ibsi import ibsi_table

        return [View("Feature extraction", [Table("IBSI reporting table", ibsi_table(self.extraction))])]
