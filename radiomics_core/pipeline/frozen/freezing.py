"""From a pipeline fitted on all development patients to a RiskModel."""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.cohort.cohort import Cohort
from radiomics_core.pipeline.builder import Builder, ModelStage
from radiomics_core.pipeline.eligibility import POOLED, pooled_scanners
from radiomics_core.pipeline.frozen.calibrating import Compression, intercept_and_slope
from radiomics_core.pipeline.frozen.fitted import FittedPipeline
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.pipeline.frozen.model import Development, RiskModel
from radiomics_core.pipeline.frozen.overlap import fingerprints_of
from radiomics_core.pipeline.recipe import Recipe


def freeze(
    name: str,
    cohort: Cohort,
    recipe: Recipe,
    builder: Builder,
    stage: ModelStage,
    held_out_scores: Floats,
    development: Development | None,
) -> RiskModel:
    """`held_out_scores` are cross-validated, or NaN where there is none."""
    scores = held_out_scores
    if stage.model.is_plain_regression or not stage.variables_used() or np.isnan(scores).all():
        scores = stage.model.decision_function(stage.training.values)
    target, scores = builder.target.take(~np.isnan(scores)), scores[~np.isnan(scores)]
    # A linear model's calibration stays a straight line, so that it has a nomogram and a plain equation.
    is_straight = stage.model.is_calibrated or stage.model.linear_terms() is not None
    compression = None if is_straight else Compression.of(scores)
    scores = compression.apply(scores) if compression else scores
    intercept, slope = (0.0, 1.0) if stage.model.is_calibrated else intercept_and_slope(scores, target)
    used = set(stage.variables_used())
    harmonised = used & {v.name for v in stage.training.variables if v.kind == "radiomic"} - set(
        recipe.exempt
    )
    needs_scanner = bool(harmonised) and builder.preparer.harmoniser.depends_on_scanner
    inputs = _inputs(cohort, builder, used | set(recipe.covariates if needs_scanner else ()))
    values = cohort.table[[item.name for item in inputs]]
    features = [item.name for item in inputs if item.is_feature]
    pipeline = FittedPipeline.of(recipe, builder, stage)
    _check_restores(pipeline, stage)
    return RiskModel(
        name=name,
        scorer=pipeline,
        inputs=inputs,
        outcome=cohort.roles.outcome,
        scanner_column=cohort.roles.scanner if needs_scanner else None,
        scanner_aliases=_scanner_aliases(cohort, recipe),
        compression=compression,
        calibration=(intercept, slope),
        cutoff=target.cutoff(target.risks(intercept + slope * scores), recipe.min_sensitivity),
        development=development,
        fingerprints=fingerprints_of(cohort, values, features),
    )


def _check_restores(pipeline: FittedPipeline, stage: ModelStage) -> None:
    """A mistake in a new model must show now, and not when someone opens the file."""
    restored = FittedPipeline.model_validate_json(pipeline.model_dump_json()).classifier
    values = stage.training.values
    if not np.allclose(restored.decision_function(values), stage.model.decision_function(values)):
        raise TypeError(
            f"{type(restored).__name__} keeps fitted state outside its attributes that end in '_'."
        )


def _inputs(cohort: Cohort, builder: Builder, names: set[str]) -> list[Input]:
    variables = {variable.name: variable for variable in builder.preparer.variables if variable.name in names}
    return [
        Input(
            name=name,
            is_feature=variable.kind != "clinical",
            levels=variable.levels or None,
            aliases={
                old: new for old, new in cohort.merged_levels.get(name, {}).items() if new in variable.levels
            },
        ).described_by(cohort.table[name])
        for name, variable in variables.items()
    ]


def _scanner_aliases(cohort: Cohort, recipe: Recipe) -> dict[str, str]:
    pooled = dict.fromkeys(pooled_scanners(cohort, recipe), POOLED)
    merged = cohort.merged_levels.get(cohort.roles.scanner or "", {})
    return pooled | {old: pooled.get(new, new) for old, new in merged.items()}
