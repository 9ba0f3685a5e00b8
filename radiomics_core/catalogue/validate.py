"""Validation."""

from radiomics_core.analyses import validate
from radiomics_core.analyses.validate import ValidateResult
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.pipeline.frozen.updating import FEWEST_TO_REGISTER
from radiomics_core.targets.binary.tolerances import AUC_STEP, IN_THE_LARGE, SLOPE
from radiomics_core.views.validate import view


def methods(result: ValidateResult) -> str:
    text = (
        f"{', '.join(model.name for model in result.models)}: applied without refitting to "
        f"{result.population}, with the event that {result.population.outcome}. We report the AUC "
        "with DeLong's interval [delong], the cross-table at the model's own cut-off with Wilson intervals, "
        "calibration-in-the-large, the calibration slope, the Brier score, and a decision curve [vickers]."
    )
    if not result.overlap_was_scored:
        text += _tolerances()
    if any(model.is_registered for model in result.models):
        text += (
            f" New scanners with at least {FEWEST_TO_REGISTER} patients took statistics from their own features, and "
            "other new scanners the pooled development statistics."
        )
    elif any(model.new_scanners for model in result.models):
        text += (
            " New scanners took the pooled development statistics; figures labelled 'registered' took statistics "
            "from their own features instead."
        )
    if any(model.baseline for model in result.models):
        text += (
            " A combined model was compared with the same pipeline without radiomics, frozen with it, by DeLong's "
            "test. That contrast was fixed in advance, and is not adjusted."
        )
    if result.population.has_lesions:
        text += " Variances were multiplied by the design effect of several lesions from one patient."
    if result.differences:
        text += " Models were compared by DeLong's test, with Holm's adjustment."
    return text


def _tolerances() -> str:
    level, slope = (
        "from {:g} to {:g} with its 95% interval inside {:g} to {:g}".format(*accepted, *limits)
        for accepted, limits in (IN_THE_LARGE, SLOPE)
    )
    return (
        f" A model was said to hold if its calibration-in-the-large was {level}, its slope was {slope}, and its AUC "
        f"was at least {0.5 + AUC_STEP:g} and, where known, at most {AUC_STEP:g} below that of development or within "
        f"that one's interval, with an interval that reached at most {AUC_STEP:g} lower still. It was said not to hold "
        "if an interval lay wholly outside the range allowed for its figure."
    )


def evidence(result: ValidateResult) -> Evidence:
    validates = not result.overlap_was_scored
    return Evidence(
        applies=True,
        validates=validates,
        intervals=True,
        tests_discrimination=validates,
        published_model=validates and any(model.development is None for model in result.models),
        cross_table=any(model.cutoff for model in result.models),
        subgroups=result.subgroup_column,
    )


CODE = Code(ValidateResult, validate.run, view, methods, evidence)
