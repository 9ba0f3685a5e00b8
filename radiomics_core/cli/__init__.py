"""The command line. Heavy imports wait until a command runs."""

import sys
from importlib import import_module
from pkgutil import iter_modules

from radiomics_core.base.errors import InputError
from radiomics_core.cli.framework import app


def main() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="radiomics-workbench")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
