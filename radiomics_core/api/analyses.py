"""A function for each analysis of a cohort. Editors read analyses.pyi, which is written from these."""

from collections.abc import Callable
from typing import Any

from radiomics_core.analyses.settings import Computing
from radiomics_core.api.calling import run, takes
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.cohort.cohort import Cohort


def _function(analysis: Analysis) -> Callable[..., Any]:
    def function(cohort: Cohort, **settings: Any) -> Any:
        return run(analysis, cohort, **settings)

    function.__name__ = function.__qualname__ = analysis.name
    function.__doc__ = analysis.help
    return takes(analysis.settings, Computing)(function)


__all__ = [name for name, analysis in ANALYSES.items() if not analysis.applies_models]
globals().update({name: _function(ANALYSES[name]) for name in __all__})
