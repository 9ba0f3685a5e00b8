"""From images and contours to a table of features. Reading scans needs the optional extra `scans`."""

from importlib.util import find_spec

from radiomics_core.base.errors import InputError

INSTALL_COMMAND = 'pip install ".[scans]"'


def extra_is_installed() -> bool:
    return all(find_spec(package) for package in ("mirp", "SimpleITK"))


def require_extra() -> None:
    if not extra_is_installed():
        raise InputError(
            f"Reading scans needs an optional extra. In your clone of the project, run: {INSTALL_COMMAND}"
        )
