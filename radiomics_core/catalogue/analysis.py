"""What an analysis declares. Commands, API functions, reports and stored runs are derived from that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from radiomics_core.analyses.settings import ApplySettings
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.running.blas import one_blas_thread
from radiomics_core.running.progress import Progress

if TYPE_CHECKING:
    from radiomics_core.analyses.result import Result
    from radiomics_core.cohort.cohort import Cohort
    from radiomics_core.views.blocks import View

LONG_RUN_SECONDS = 600


@dataclass(frozen=True)
class Code:
    """The part of a declaration that is slow to import."""

    result: type["Result"]
    run: Callable[["Cohort", Any, Progress], "Result"]
    view: Callable[..., "View"]
    methods: Callable[[Any], str] = lambda result: ""
    evidence: Callable[[Any], Evidence] = lambda result: Evidence()
    # For a run that can be long: its seconds on one core, and settings that take a given share of them.
    estimate_seconds: Callable[["Cohort", Any], float] = lambda cohort, settings: 0.0
    smaller: Callable[[Any, float], Settings] = lambda settings, factor: settings
    # The settings that give this result again on any computer.
    repeated_by: Callable[[Any], Settings] = lambda result: result.settings


@dataclass(frozen=True)
class Analysis:
    """Raise `version` when the same request would give other numbers, so that stored runs are not reused."""

    name: str
    title: str
    help: str
    settings: type[Settings]  # a class that no other analysis has
    code_path: str  # "module:NAME" of its Code, in this package
    version: int = 2  # 1 is every method of the first release
    page: str | None = None  # the page that opens on it
    quick: bool = False  # computed as controls move, and never stored
    needs_features: bool = False
    usual: bool = False  # in every report that its cohort allows
    leads_summary: bool = False
    plain_command: bool = True  # its command needs no more than a cohort and its settings
    table: str = ""  # what its result's `table()` holds, which `--out` writes
    flags: dict[str, str] = field(default_factory=dict)  # a further option name for a setting

    @cached_property
    def code(self) -> Code:
        return resolve_name(f"{__package__}.{self.code_path}")

    @property
    def applies_models(self) -> bool:
        """It uses finished models, perhaps on other files than they came from."""
        return issubclass(self.settings, ApplySettings)

    def suits(self, cohort: "Cohort") -> bool:
        return bool(cohort.roles.radiomic) or not self.needs_features

    def run(self, cohort: "Cohort", settings: Settings, progress: Progress | None = None) -> Any:
        with one_blas_thread():
            return self.code.run(cohort, settings, progress or Progress())

    def load(self, stored: str | bytes) -> "Result":
        return self.code.result.model_validate_json(stored)

    def estimate_seconds(self, cohort: "Cohort", settings: Settings, workers: int) -> float:
        """From a short timed trial of the real work."""
        estimate = self.code.estimate_seconds
        with one_blas_thread():
            seconds = estimate(cohort, settings) / workers
            # A first trial also times the loading or compiling of kernels, so a long estimate is checked.
            return estimate(cohort, settings) / workers if seconds > LONG_RUN_SECONDS else seconds
