"""What to show of each result: `views/<analysis>.py` has `view(result, **options)`."""

from importlib import import_module
from typing import Any

from radiomics_core.analyses.result import Result
from radiomics_core.views.blocks import View


def view_of(result: Result, **options: Any) -> View:
    analysis = type(result).__module__.rpartition(".")[2]
    return import_module(f"{__name__}.{analysis}").view(result, **options)
