"""With no command, the dashboard starts."""

from typing import Annotated, Any

import typer

from radiomics_core.base.errors import InputError
from radiomics_core.cli.framework import app
from radiomics_core.server import launch
from radiomics_core.server.settings import ServerSettings


def _option(name: str) -> Any:
    return typer.Option(help=ServerSettings.controls()[name].help)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="Address to listen on. Any other needs --access.")
    ] = launch.LOOPBACK,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The first free one from 8501 by default.")
    ] = None,
    access: Annotated[str | None, _option("access")] = None,
    url: Annotated[str | None, _option("url")] = None,
    workers: Annotated[int | None, _option("workers")] = None,
    scheduler: Annotated[str | None, _option("scheduler")] = None,
) -> None:
    options = {"access": access, "url": url, "workers": workers, "scheduler": scheduler}
    given = {name: value for name, value in options.items() if value is not None}
    if context.invoked_subcommand is None:
        launch.serve(host, port, **given)
    elif given:
        raise InputError(f"Options for {context.invoked_subcommand} go after its name.")
