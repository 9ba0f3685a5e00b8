"""The commands that run one analysis on a cohort."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radiomics_core.analyses import ANALYSES, settings
from radiomics_core.analyses.analysis import LONG_RUN_SECONDS, Analysis
from radiomics_core.base.settings import Settings
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import Running, check_writable, print_notes, print_result, progress_bar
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
    smaller = analysis.smaller(chosen, LONG_RUN_SECONDS / 2 / seconds)
    options = [
        f"--{name.replace('_', '-')} {value}"
        for name, value in smaller
        if value and value != getattr(chosen, name)
    ]
    offer = f" For a smaller run, stop it with Ctrl-C and use {' '.join(options)}." * bool(options)
    print_notes([f"On this computer the run takes about {seconds / 60:.0f} minutes.{offer}"])


@command(flags={"harmonisation": "--method"})
def harmonise(
    files: Files,
    chosen: settings.HarmoniseSettings,
    spec: CohortSpec,
    running: Running,
    out: Annotated[Path | None, typer.Option(help="Write the harmonised table to this CSV file.")] = None,
) -> None:
    """Remove scanner effects, and count the features that still differ by scanner."""
    from radiomics_core.base.tables import to_csv

    check_writable(out, *files)
    result = analyse("harmonise", files, spec, chosen, running)
    if out:
        out.write_bytes(to_csv(result.table()))
    print_result(result, running)


def _add(name: str, help: str, flags: dict[str, str] | None = None) -> None:
    def run(files: Files, chosen: Settings, spec: CohortSpec, running: Running) -> None:
        print_result(analyse(name, files, spec, chosen, running), running)

    run.__doc__, run.__annotations__["chosen"] = help, ANALYSES[name].settings
    command(name, flags)(run)


_add("clearance", "Test whether the features carry any reproducible signal.")
_add("screen", "List the features that pass the univariable screen.")
_add("select", "Select variables, and measure the selection on held-out patients.", {"selector": "--method"})
_add("selectors", "Compare three models under CSA, and three selection methods under the SVM.")
_add("lasso", "Fit the LASSO, and validate it by bootstrap.")
_add("compare", "Compare models and predictors, and test whether radiomics adds anything.")
_add("outcomes", "Analyse two definitions of the outcome side by side.")
