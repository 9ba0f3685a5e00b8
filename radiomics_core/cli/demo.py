"""The `demo` command."""

from pathlib import Path
from typing import Annotated

import typer

from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.cli.framework import command


@command()
def demo(
    out: Annotated[Path, typer.Option(help="Write the cohort to this CSV file.")],
    clinical: Annotated[
        bool, typer.Option("--clinical", help="The clinical demo, not the radiomic one.")
    ] = False,
) -> None:
    """Write a synthetic demo cohort, to try the other commands on."""
    from radiomics_core.reading.demo import clinical_sources, radiomic_sources

    check_outputs([out])
    (file,), _ = clinical_sources() if clinical else radiomic_sources()
    write_whole(out, file.content)
