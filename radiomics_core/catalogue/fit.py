"""The final model."""

from radiomics_core.analyses import fit
from radiomics_core.analyses.fit import FitResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.fit import view


def methods(result: FitResult) -> str:
    settings = result.settings
    calibrated = "" if result.model.calibration == (0, 1) else ", and a logistic calibration of its scores"
    if result.model.compression:
        calibrated += " after an arctangent had drawn in the extreme ones"
    baseline = " The same pipeline without radiomics was frozen with it." if result.model.baseline else ""
    return (
        f"The final model was {prose.pipeline(settings, settings.model)}, fitted on all development patients. "
        f"{settings.outer_folds}-fold cross-validation gave its held-out AUC{calibrated}. {prose.cutoff(settings)}"
        f"{baseline}"
    )


def evidence(result: FitResult) -> Evidence:
    return Evidence(
        develops=True, reduces=result.settings.selector != "none", training_cutoff=True, intervals=True
    )


CODE = Code(FitResult, fit.run, view, methods, evidence, fit.estimate_seconds, fit.smaller)
