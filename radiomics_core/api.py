"""The Python API. Keyword arguments are the command-line options, with underscores.

from radiomics_core import api

cohort = api.load("cohort.csv", outcome="recurrence")
api.compare(cohort, splits=50).summary()
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from radiomics_core.analyses import ANALYSES
from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.analyses.compare import CompareResult
from radiomics_core.analyses.fit import FitResult
from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.analyses.lasso import LassoResult
from radiomics_core.analyses.outcomes import OutcomesResult
from radiomics_core.analyses.predict import PredictResult
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.screen import ScreenResult
from radiomics_core.analyses.select import SelectResult
from radiomics_core.analyses.selectors import SelectorsResult
from radiomics_core.base.errors import InputError as InputError
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.pipeline.frozen.file import from_text, to_text
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.merging import merged_sources
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.reading import read_for
from radiomics_core.pipeline.frozen.updating import register_scanners
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.reading.demo import clinical_demo as clinical_demo
from radiomics_core.reading.demo import radiomic_demo as radiomic_demo
from radiomics_core.reading.load import load_cohort
from radiomics_core.running.progress import Progress
from radiomics_core.views import view_of as view_of

if TYPE_CHECKING:
    from radiomics_core.analyses.validate import ValidateResult  # it imports statsmodels, which is slow
    from radiomics_core.report.document import Report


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


def fit(cohort: Cohort, **settings: Any) -> FitResult:
    """Fit a pipeline on all development patients; `.model` is the frozen model."""
    return _run("fit", cohort, **settings)


def formula(
    name: str, intercept: float, terms: Sequence[dict[str, Any]], cutoff: float | None = None
) -> RiskModel:
    """A published logistic model. A term has `variable` and `coefficient`, and `level` or `minimum` and `maximum`."""
    return RiskModel.typed_in(name, Formula(intercept=intercept, terms=terms), cutoff)


def save_model(model: RiskModel, path: str | Path) -> None:
    Path(path).write_text(to_text(model))


def load_model(path: str | Path) -> RiskModel:
    return from_text(Path(path).read_bytes(), str(path))


def load_for(model: RiskModel, *files: str | Path | pd.DataFrame, **roles: Any) -> Cohort:
    """Read other patients' tables in the way that `model` needs, with its outcome if they have that column."""
    return read_for([model], files, CohortSpec(**roles))[0]


def validate(models: RiskModel | Sequence[RiskModel], cohort: Cohort, **settings: Any) -> "ValidateResult":
    """Score models on the external patients, or on all if none is marked. `.models[0].updated` is recalibrated."""
    texts = [to_text(model) for model in ([models] if isinstance(models, RiskModel) else models)]
    return _run("validate", cohort, models=texts, **settings)


def predict(model: RiskModel, cohort: Cohort, **settings: Any) -> PredictResult:
    """Each patient's risk; `.table()` has the ids and risks."""
    return _run("predict", cohort, models=[to_text(model)], **settings)


def register(model: RiskModel, cohort: Cohort, **settings: Any) -> RiskModel:
    """The model with the cohort's new scanners added, from their features alone."""
    return register_scanners(model, cohort, Matching(**settings))


def merge(development: Cohort, other: Cohort, **settings: Any) -> Cohort:
    """Both cohorts as one, to develop again on."""
    return load_cohort(*merged_sources(development, other, Matching(**settings)))


def report(*results: Result) -> "Report":
    """Results written up together; `.html()` and `.workbook()` are the files."""
    from radiomics_core.report.document import Report

    return Report(results)


def baseline(cohort: Cohort, **settings: Any) -> Result:
    """The patient flow and the baseline table, for a report."""
    return _run("baseline", cohort, **settings)


def _run(
    name: str, cohort: Cohort, workers: int | None = None, scheduler: str | None = None, **settings: Any
) -> Any:
    analysis = ANALYSES[name]
    return analysis.run(cohort, analysis.settings(**settings), Progress(workers, scheduler))
