"""Model comparison."""

from radiomics_core.analyses import compare
from radiomics_core.analyses.compare_result import CompareResult
from radiomics_core.catalogue import prose
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.added_value import DRAWS
from radiomics_core.pipeline.recipe import PREDICTORS
from radiomics_core.views.compare import view


def methods(result: CompareResult) -> str:
    settings, count = result.settings, result.splits_done
    scheme = f"over {count} stratified splits with {settings.training_share:.0%} of patients for training"
    scheme = f"by {count}-fold cross-validation" if settings.folds else scheme
    scheme = f"by leaving out each of {count} scanners" if settings.by_scanner else scheme
    selectors = dict.fromkeys(prose.selector(settings, name) for name in result.selectors.values())
    described = "; ".join(
        prose.model(settings, model) for model in dict.fromkeys([result.lead.model, *settings.models])
    )
    return (
        f"These models were compared {scheme} [valkema]: {described}. Variables came from "
        f"{' or '.join(selectors)}. {prose.cutoff(settings)} Intervals and tests between models used the corrected "
        f"resampled t statistic [nadeau], with Holm's adjustment.{_direct_test(result)}{prose.published(settings)}"
    )


def _direct_test(result: CompareResult) -> str:
    test = (
        "the largest and the summed squared score statistics of the features' within-scanner normal scores were set "
        f"against {DRAWS:,} random sign flips of each patient's residuals"
    )
    if result.contrast is None:
        return "" if result.p_against_chance is None else f" To test for any signal within scanner, {test}."
    full, baseline = (PREDICTORS[name].lower() for name in result.contrast)
    further = "".join(f", {name}" for name in result.gain.allowed_for) if result.gain else ""
    return (
        f" The contrast fixed in advance was {full} against {baseline} predictors, in the Rad-score model. To test it, "
        f"{test}, given the scanner{further} and flexible terms in the baseline's variables. A gain of "
        f"{result.settings.useful_gain:g} counted as ruled out if both the held-out interval and a 95% bound from the "
        "features' principal components lay below it."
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
