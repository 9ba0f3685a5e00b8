"""Everything that a user can run, in the order of a report. A new analysis needs its file and an entry here."""

from typing import TYPE_CHECKING, Any

from radiomics_core.analyses import settings
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.pipeline.recipe import Harmonising

if TYPE_CHECKING:
    from radiomics_core.analyses.result import Result
    from radiomics_core.views.blocks import View

_DECLARED = [
    Analysis(
        "baseline",
        "Patients",
        "Give the patient flow and the baseline table, for a report.",
        Harmonising,
        "baseline:CODE",
        quick=True,
        usual=True,
        leads_summary=True,
        plain_command=False,
    ),
    Analysis(
        "harmonise",
        "Harmonisation",
        "Remove scanner effects, and count the features that still differ by scanner.",
        settings.HarmoniseSettings,
        "harmonise:CODE",
        quick=True,
        needs_features=True,
        usual=True,
        table="the harmonised table",
        flags={"harmonisation": "--method"},
    ),
    Analysis(
        "clearance",
        "Clearance",
        "Test whether the features carry any reproducible signal.",
        settings.ClearanceSettings,
        "clearance:CODE",
        quick=True,
        needs_features=True,
        usual=True,
    ),
    Analysis(
        "screen",
        "Univariable screen",
        "List the features that pass the univariable screen.",
        settings.ScreenSettings,
        "screen:CODE",
        quick=True,
        needs_features=True,
    ),
    Analysis(
        "select",
        "Feature selection",
        "Select variables, and measure the selection on held-out patients.",
        settings.SelectSettings,
        "select:CODE",
        page="selection",
        flags={"selector": "--method"},
    ),
    Analysis(
        "selectors",
        "Selection methods compared",
        "Compare three models under CSA, and three selection methods under the SVM.",
        settings.SelectorsSettings,
        "selectors:CODE",
    ),
    Analysis(
        "lasso",
        "LASSO",
        "Fit the LASSO, and validate it by bootstrap.",
        settings.LassoSettings,
        "lasso:CODE",
        page="lasso",
        usual=True,
    ),
    Analysis(
        "compare",
        "Model comparison",
        "Compare models and predictors, and test whether radiomics adds anything.",
        settings.CompareSettings,
        "compare:CODE",
        page="comparison",
        table="each patient's held-out scores",
        usual=True,
        leads_summary=True,
    ),
    Analysis(
        "outcomes",
        "Two outcome definitions",
        "Analyse two definitions of the outcome side by side.",
        settings.OutcomesSettings,
        "outcomes:CODE",
    ),
    Analysis(
        "fit",
        "Final model",
        "Fit a pipeline on all development patients, and freeze it as a model.",
        settings.FitSettings,
        "fit:CODE",
        plain_command=False,
    ),
    Analysis(
        "validate",
        "Validation",
        "Test whether a model holds on other patients.",
        settings.ValidateSettings,
        "validate:CODE",
        leads_summary=True,
        plain_command=False,
    ),
    Analysis(
        "predict",
        "Predicted risks",
        "Give each patient's risk. For research only.",
        settings.ApplySettings,
        "predict:CODE",
        quick=True,
        plain_command=False,
    ),
]
ANALYSES = {analysis.name: analysis for analysis in _DECLARED}
_BY_SETTINGS = {analysis.settings: analysis for analysis in _DECLARED}


def analysis_of(result: "Result") -> Analysis:
    return _BY_SETTINGS[type(result.settings)]


def view_of(result: "Result", **options: Any) -> "View":
    return analysis_of(result).code.view(result, **options)
