"""One module per thing that a user runs."""

from radiomics_core.analyses import settings
from radiomics_core.analyses.analysis import Analysis
from radiomics_core.pipeline.recipe import Harmonising

ANALYSES = {
    analysis.name: analysis
    for analysis in [
        Analysis("harmonise", "Harmonisation", settings.HarmoniseSettings),
        Analysis("clearance", "Clearance", settings.ClearanceSettings),
        Analysis("screen", "Univariable screen", settings.ScreenSettings),
        Analysis("select", "Feature selection", settings.SelectSettings),
        Analysis("selectors", "Selection methods compared", settings.SelectorsSettings),
        Analysis("lasso", "LASSO", settings.LassoSettings),
        Analysis("compare", "Model comparison", settings.CompareSettings),
        Analysis("outcomes", "Two outcome definitions", settings.OutcomesSettings),
        Analysis("fit", "Final model", settings.FitSettings),
        Analysis("validate", "Validation", settings.ValidateSettings),
        Analysis("predict", "Predicted risks", settings.ApplySettings),
        Analysis("baseline", "Patients", Harmonising),
    ]
}
