"""The Python API. Keyword arguments are the command-line options, with underscores.

from radiomics_core import api

cohort = api.load("cohort.csv", outcome="recurrence")
api.compare(cohort, splits=50).summary()
"""

from pathlib import Path
from typing import Any

import pandas as pd

from radiomics_core.analyses import ANALYSES
from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.analyses.compare import CompareResult
from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.analyses.lasso import LassoResult
from radiomics_core.analyses.outcomes import OutcomesResult
from radiomics_core.analyses.screen import ScreenResult
from radiomics_core.analyses.select import SelectResult
from radiomics_core.analyses.selectors import SelectorsResult
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.demo import clinical_demo as clinical_demo
from radiomics_core.cohort.demo import radiomic_demo as radiomic_demo
from radiomics_core.cohort.load import load_cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.errors import InputError as InputError
from radiomics_core.progress import Progress
from radiomics_core.views import view_of as view_of


def load(*files: str | Path | pd.DataFrame, **roles: Any) -> Cohort:
    """Read tables, joined by patient id. Roles that are not given are proposed; `cohort.notes` says how."""
    return load_cohort(files, CohortSpec(**roles))


def harmonise(cohort: Cohort, **settings: Any) -> HarmoniseResult:
    """Remove scanner effects; `.table()` is the harmonised table."""
    return _run("harmonise", cohort, **settings)


def clearance(cohort: Cohort, **settings: Any) -> ClearanceResult:
    """Test whether the features carry any reproducible signal."""
    return _run("clearance", cohort, **settings)


def screen(cohort: Cohort, **settings: Any) -> ScreenResult:
    """List the features that pass the univariable screen."""
    return _run("screen", cohort, **settings)


def select(cohort: Cohort, **settings: Any) -> SelectResult:
    """Select variables, and measure the selection on held-out patients."""
    return _run("select", cohort, **settings)


def selectors(cohort: Cohort, **settings: Any) -> SelectorsResult:
    """Compare three models under CSA, and three selection methods under the SVM."""
    return _run("selectors", cohort, **settings)


def lasso(cohort: Cohort, **settings: Any) -> LassoResult:
    """Fit the LASSO, and validate it by bootstrap."""
    return _run("lasso", cohort, **settings)


def compare(cohort: Cohort, **settings: Any) -> CompareResult:
    """Compare models and predictors, and test whether radiomics adds anything."""
    return _run("compare", cohort, **settings)


def outcomes(cohort: Cohort, **settings: Any) -> OutcomesResult:
    """Analyse the cohort's outcome and a second definition, `second_positive`, side by side."""
    return _run("outcomes", cohort, **settings)


def _run(
    name: str, cohort: Cohort, workers: int | None = None, scheduler: str | None = None, **settings: Any
) -> Any:
    analysis = ANALYSES[name]
    return analysis.run(cohort, analysis.settings(**settings), Progress(workers, scheduler))
