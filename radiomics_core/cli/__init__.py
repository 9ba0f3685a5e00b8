"""The command line. Heavy imports wait until a command runs."""

import atexit
import gc
import io
import signal
import sys

_INTERRUPTED = 128 + signal.SIGINT
# At Python's own 700, importing the libraries spends a tenth of its time looking for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Or Python walks all their objects again as it exits.
    atexit.register(gc.freeze)
    before = signal.signal(signal.SIGINT, interrupt)
    try:
        _run()
    except BaseException:
        # A library that is being imported can turn Ctrl-C into any other error.
        if not interrupted:
            raise
        sys.exit(_INTERRUPTED)
    finally:
        signal.signal(signal.SIGINT, before)


def _run() -> None:
    from importlib import import_module
    from pkgutil import iter_modules

    from radiomics_core.base.errors import InputError
    from radiomics_core.cli.framework import app

    # A Windows code page lacks most letters, and users' names may hold any.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="radiomics-workbench")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
