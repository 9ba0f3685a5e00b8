"""What to show of each result: `views/<analysis>.py` has `view(result, **options)`."""

from importlib import import_module
from typing import Any

from radiomics_core.analyses.result import Result
from radiomics_core.views.blocks import View


def view_of(result: Result, **options: Any) -> View:
    return import_module(f"{__name__}.{result.analysis_name}").view(result, **options)
