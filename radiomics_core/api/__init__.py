"""The Python API. Keyword arguments are the command-line options, with underscores.

from radiomics_core import api

cohort = api.load("cohort.csv", outcome="recurrence")
api.compare(cohort, splits=50).summary()
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from radiomics_core.analyses.fit import FitResult
from radiomics_core.analyses.lasso import LassoResult
from radiomics_core.analyses.predict import PredictResult
from radiomics_core.analyses.result import Result
from radiomics_core.analyses.select import SelectResult
from radiomics_core.analyses.settings import Computing, Validating
from radiomics_core.api.analyses import *  # noqa: F403
from radiomics_core.api.calling import run, takes
from radiomics_core.base.errors import InputError as InputError
from radiomics_core.base.writing import write_whole
from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue import view_of as view_of
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.cohort.spec import CohortSpec
from radiomics_core.pipeline.frozen.equation_table import whole_table
from radiomics_core.pipeline.frozen.file import from_text, to_text
from radiomics_core.pipeline.frozen.formula import Formula
from radiomics_core.pipeline.frozen.merging import merged_sources
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.reading import read_for
from radiomics_core.pipeline.frozen.stating import equation_of
from radiomics_core.pipeline.frozen.updating import register_scanners, with_pooled_statistics
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.reading.demo import clinical_demo as clinical_demo
from radiomics_core.reading.demo import radiomic_demo as radiomic_demo
from radiomics_core.reading.load import load_cohort

if TYPE_CHECKING:
    from radiomics_core.analyses.validate import ValidateResult  # it imports statsmodels, which is slow
    from radiomics_core.report.document import Report


@takes(CohortSpec)
def load(*files: str | Path | pd.DataFrame, **roles: Any) -> Cohort:
    """Read tables, joined by patient id. Roles that are not given are proposed; `cohort.notes` says how."""
    return load_cohort(files, CohortSpec(**roles))


def formula(
    name: str, intercept: float, terms: Sequence[dict[str, Any]], cutoff: float | None = None
) -> RiskModel:
    """A published logistic model. A term has `variable` and `coefficient`, and `level` or `minimum` and `maximum`."""
    return RiskModel.typed_in(name, Formula(intercept=intercept, terms=terms), cutoff)


def equation(source: RiskModel | FitResult | LassoResult | SelectResult) -> pd.DataFrame:
    """A linear model's whole equation, with a worked example: a row per number or level, and a column per step."""
    stated = equation_of(source) if isinstance(source, RiskModel) else source.equation
    if stated is None:
        raise InputError(
            "This model has no equation. Freeze a logistic, lasso, svm-linear or rad-score model to get one."
        )
    return whole_table(stated)


def save_model(model: RiskModel, path: str | Path) -> None:
    write_whole(Path(path), to_text(model).encode())


def load_model(path: str | Path) -> RiskModel:
    return from_text(Path(path).read_bytes(), str(path))


@takes(CohortSpec)
def load_for(model: RiskModel, *files: str | Path | pd.DataFrame, **roles: Any) -> Cohort:
    """Read other patients' tables in the way that `model` needs, with its outcome if they have that column."""
    return read_for([model], files, CohortSpec(**roles))[0]


@takes(Validating, Computing)
def validate(models: RiskModel | Sequence[RiskModel], cohort: Cohort, **settings: Any) -> "ValidateResult":
    """Score models on the external patients, or on all if none is marked. `.table()` has the risks.

    `.models[0].kept` is the model as validated, which knows the new scanners, and `.updated` is that recalibrated.
    """
    texts = [to_text(model) for model in ([models] if isinstance(models, RiskModel) else models)]
    return run(ANALYSES["validate"], cohort, frozen_models=texts, **settings)


@takes(Matching, Computing)
def predict(
    model: RiskModel, cohort: Cohort, *, pooled_statistics: bool = False, **settings: Any
) -> PredictResult:
    """Each patient's risk; `.table()` has the ids and risks.

    pooled_statistics: Give new scanners the pooled development statistics, as `validate` does.
    """
    if pooled_statistics:
        matching = Matching(**{name: settings[name] for name in settings.keys() & Matching.owners()})
        model = with_pooled_statistics(model, cohort, matching)
    return run(ANALYSES["predict"], cohort, frozen_models=[to_text(model)], **settings)


@takes(Matching)
def register(model: RiskModel, cohort: Cohort, **settings: Any) -> RiskModel:
    """The model with the cohort's new scanners added, from their features alone."""
    return register_scanners(model, cohort, Matching(**settings))


@takes(Matching)
def merge(development: Cohort, other: Cohort, **settings: Any) -> Cohort:
    """Both cohorts as one, to develop again on."""
    return load_cohort(*merged_sources(development, other, Matching(**settings)))


def report(*results: Result) -> "Report":
    """Results written up together; `.html()` and `.workbook()` are the files."""
    from radiomics_core.report.document import Report

    return Report(results)
