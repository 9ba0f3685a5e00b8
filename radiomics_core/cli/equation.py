"""The command that states a model file's equation."""

from pathlib import Path
from typing import Annotated

import typer

from radiomics_core.base.writing import check_outputs, write_whole
from radiomics_core.cli.framework import command
from radiomics_core.cli.models import ModelFile
from radiomics_core.cli.output import print_view


@command()
def equation(
    model: ModelFile,
    out: Annotated[Path | None, typer.Option(help="Write the whole equation to this CSV file.")] = None,
) -> None:
    """Give a linear model's equation, with a worked example."""
    from radiomics_core import api
    from radiomics_core.base.tables import to_csv
    from radiomics_core.pipeline.frozen.stating import equation_of
    from radiomics_core.views.blocks import View
    from radiomics_core.views.equation import equation_blocks

    check_outputs([out], [model])
    loaded = api.load_model(model)
    table = api.equation(loaded)
    if out:
        write_whole(out, to_csv(table))
    print_view(View(loaded.name, equation_blocks(equation_of(loaded))))
