"""An analysis is a pure function of (cohort, settings, progress) that returns a typed result."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from radiomics_core.base.settings import Settings
from radiomics_core.running.blas import one_blas_thread
from radiomics_core.running.progress import Progress

if TYPE_CHECKING:
    from radiomics_core.analyses.result import Result
    from radiomics_core.cohort.cohort import Cohort

LONG_RUN_SECONDS = 600


@dataclass(frozen=True)
class Analysis:
    """Its module, `analyses/<name>.py`, has `run`, and `estimate_seconds` and `smaller` if it can be long.

    Raise `version` when the same request would give other numbers, so that stored runs are not reused.
    """

    name: str
    title: str
    settings: type[Settings]
    version: int = 1

    def run(self, cohort: "Cohort", settings: Settings, progress: Progress | None = None) -> Any:
        with one_blas_thread():
            return self._module.run(cohort, settings, progress or Progress())

    def load(self, stored: str | bytes) -> "Result":
        return self._module.run.__annotations__["return"].model_validate_json(stored)

    def estimate_seconds(self, cohort: "Cohort", settings: Settings, workers: int) -> float:
        """From a short timed trial of the real work."""
        estimate = getattr(self._module, "estimate_seconds", None)
        if estimate is None:
            return 0.0
        with one_blas_thread():
            seconds = estimate(cohort, settings) / workers
            # A first trial also times the loading or compiling of kernels, so a long estimate is checked.
            return estimate(cohort, settings) / workers if seconds > LONG_RUN_SECONDS else seconds

    def smaller(self, settings: Settings, factor: float) -> Settings:
        """Settings that take about `factor` times as long, as far as the analysis allows."""
        return self._module.smaller(settings, factor)

    @property
    def _module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name}")
