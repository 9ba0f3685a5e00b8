"""The command that shows how files are read."""

from pathlib import Path
from typing import Annotated

import typer

from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.cli.framework import Files, command
from radiomics_core.cli.output import Running, print_json, print_view
from radiomics_core.cohort.spec import CohortSpec


@command()
def inspect(
    files: Files,
    spec: CohortSpec,
    running: Running,
    out: Annotated[
        Path | None, typer.Option(help="Write every joined patient to this tidy CSV file.")
    ] = None,
) -> None:
    """Show who is in the cohort, which column is what, and what was interpreted."""
    from radiomics_core.base.tables import to_csv
    from radiomics_core.reading.load import read_cohort
    from radiomics_core.views.cohort import summary, view

    check_outputs([out], files)
    reading = read_cohort(files, spec)
    if out:
        write_whole(out, to_csv(reading.everyone))
    if running.as_json:
        print_json(summary(reading))
    else:
        print_view(view(reading))
