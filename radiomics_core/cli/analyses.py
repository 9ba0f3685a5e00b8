"""The commands that run one analysis on a cohort."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radiomics_core.base.settings import Settings
from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.analysis import LONG_RUN_SECONDS, Analysis
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import Running, print_notes, print_result, progress_bar
from radiomics_core.cohort.spec import CohortSpec

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort


def analyse(name: str, files: list[Path], spec: CohortSpec, chosen: Settings, running: Running) -> Any:
    from radiomics_core.reading.load import load_cohort

    return analyse_cohort(name, load_cohort(files, spec), chosen, running)


def analyse_cohort(name: str, cohort: "Cohort", chosen: Settings, running: Running) -> Any:
    print_notes(cohort.notes)
    with progress_bar(running) as progress:
        _warn_if_long(ANALYSES[name], cohort, chosen, progress.workers)
        return ANALYSES[name].run(cohort, chosen, progress)


def _warn_if_long(analysis: Analysis, cohort: "Cohort", chosen: Settings, workers: int) -> None:
    seconds = analysis.estimate_seconds(cohort, chosen, workers)
    if seconds <= LONG_RUN_SECONDS:
        return
    smaller = analysis.code.smaller(chosen, LONG_RUN_SECONDS / 2 / seconds)
    options = [
        f"--{name.replace('_', '-')} {value}"
        for name, value in dict(smaller).items()
        if value and value != chosen[name]
    ]
    offer = f" For a smaller run, stop it with Ctrl-C and use {' '.join(options)}." if options else ""
    print_notes([f"On this computer the run takes about {seconds / 60:.0f} minutes.{offer}"])


def _add(analysis: Analysis) -> None:
    def run(files: Files, chosen: Settings, spec: CohortSpec, running: Running) -> None:
        print_result(analyse(analysis.name, files, spec, chosen, running), running)

    def run_and_write(
        files: Files,
        chosen: Settings,
        spec: CohortSpec,
        running: Running,
        out: Annotated[Path | None, typer.Option(help=f"Write {analysis.table} to this CSV file.")] = None,
    ) -> None:
        from radiomics_core.base.tables import to_csv

        check_outputs([out], files)
        result = analyse(analysis.name, files, spec, chosen, running)
        if out:
            write_whole(out, to_csv(result.table()))
        print_result(result, running)

    command(analysis, chosen=analysis.settings)(run_and_write if analysis.table else run)


for declared in ANALYSES.values():
    if declared.plain_command:
        _add(declared)
