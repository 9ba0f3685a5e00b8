"""Model comparison."""

from radiomics_core.analyses import compare
from radiomics_core.analyses.compare import CompareResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views.compare import view


def methods(result: CompareResult) -> str:
    settings, count = result.settings, result.splits_done
    scheme = f"over {count} stratified splits with {settings.training_share:.0%} of patients for training"
    scheme = f"by {count}-fold cross-validation" if settings.folds else scheme
    scheme = f"by leaving out each of {count} scanners" if settings.by_scanner else scheme
    models = list(dict.fromkeys(settings.models))
    selectors = dict.fromkeys(prose.selector(settings, settings.selector_for(model)) for model in models)
    described = "; ".join(prose.model(settings, model) for model in models)
    contrast = result.contrast and (
        f" The contrast fixed in advance was {PREDICTORS[result.contrast[0]].lower()} against "
        f"{PREDICTORS[result.contrast[1]].lower()} predictors, in the first of these models."
    )
    return (
        f"These models were compared {scheme} [valkema]: {described}. Variables came from "
        f"{' or '.join(selectors)}. {prose.cutoff(settings)} Intervals and tests used the corrected "
        f"resampled t statistic [nadeau].{contrast or ''} Other tests had Holm's adjustment.{prose.published(settings)}"
    )


def evidence(result: CompareResult) -> Evidence:
    return Evidence(
        develops=True,
        reduces=result.settings.selector != "none",
        combines=result.contrast is not None and "clinical" in result.contrast[1],
        training_cutoff=True,
        intervals=True,
        tests_discrimination=True,
        resamples_discrimination=True,
    )


CODE = Code(CompareResult, compare.run, view, methods, evidence, compare.estimate_seconds, compare.smaller)
