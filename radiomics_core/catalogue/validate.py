"""Validation."""

from radiomics_core.analyses import validate
from radiomics_core.analyses.validate import ValidateResult
from radiomics_core.catalogue.analysis import Code
from radiomics_core.catalogue.evidence import Evidence
from radiomics_core.views.validate import view


def methods(result: ValidateResult) -> str:
    text = (
        f"{', '.join(model.name for model in result.models)}: applied without refitting to "
        f"{result.population}, with the event that {result.population.outcome}. We report the AUC "
        "with DeLong's interval [delong], the cross-table at the model's own cut-off with Wilson intervals, "
        "calibration-in-the-large, the calibration slope, the Brier score, and a decision curve [vickers]."
    )
    if any(model.new_scanners for model in result.models):
        text += (
            " New scanners took the pooled development statistics; figures labelled 'registered' took statistics "
            "from their own features instead."
        )
    if result.population.has_lesions:
        text += " Variances were multiplied by the design effect of several lesions from one patient."
    if result.differences:
        text += " Models were compared by DeLong's test, with Holm's adjustment."
    return text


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
