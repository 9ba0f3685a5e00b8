"""Ways to take a model to a new hospital: register its scanners or pool them, and recalibrate it."""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.cohort.cohort import UNKNOWN, Cohort
from radiomics_core.pipeline.frozen.matching import all_features, match
from radiomics_core.pipeline.frozen.model import RiskModel
from radiomics_core.pipeline.frozen.overlap import Fingerprints
from radiomics_core.pipeline.patients import patient_names, patient_numbers
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.targets.target import Target

FEWEST_TO_REGISTER = 30


def register_scanners(model: RiskModel, cohort: Cohort, settings: Matching) -> RiskModel:
    """From features alone. A scanner that the model knows is never estimated again."""
    matched = match(model, cohort, settings)
    if model.pipeline is None or not matched.new_scanner.any():
        raise InputError(f"The model {model.name} can already score every scanner in this table.")
    new = matched.new_scanner & matched.usable & (matched.scanners != UNKNOWN).to_numpy()
    counts = patient_names(cohort)[new].groupby(matched.scanners[new]).nunique()
    rows = new & matched.scanners.isin(counts.index[counts >= FEWEST_TO_REGISTER]).to_numpy()
    if not rows.any():
        have = (
            ", ".join(f"{name} has {count}" for name, count in counts.items())
            or "no named new scanner has any"
        )
        raise InputError(
            f"Registering a scanner takes at least {FEWEST_TO_REGISTER} typical patients, and {have}."
        )
    values, preparer = all_features(model, cohort, matched, settings), model.pipeline.preparer
    absent = [name for name in preparer.features_ if name not in values]
    if absent and preparer.harmoniser.borrows_across_features:
        raise InputError(
            f"With this harmonisation, registering a scanner takes all {len(preparer.features_)} features of the "
            f"development cohort. This table lacks {len(absent)}, such as {absent[0]}."
        )
    # The baseline has no harmonised variable, so it needs no registering.
    return model.model_copy(
        update={
            "scorer": model.pipeline.registered(
                values[rows], matched.scanners[rows], patient_numbers(cohort)[rows]
            )
        }
    )


def with_pooled_statistics(model: RiskModel, cohort: Cohort, settings: Matching) -> RiskModel:
    """The model that also gives risks on the cohort's new scanners, with nothing learnt from them."""
    new = match(model, cohort, settings).new_scanner_names
    return model.model_copy(update={"unregistered_scanners": [*model.unregistered_scanners, *new]})


def recalibration(scores: Floats, target: Target) -> tuple[float, float]:
    """A new intercept and slope. If the slope is not positive, only the intercept: a model is never flipped."""
    fit = target.regress(scores[:, None])
    if fit.coefficients[0] > 0 and not fit.separated:
        return float(fit.intercept), float(fit.coefficients[0])
    return float(target.regress(np.empty((len(target), 0)), scores).intercept), 1.0


def recalibrated(
    model: RiskModel, intercept: float, slope: float, learned_from: list[Fingerprints]
) -> RiskModel:
    """The cut-off moves with the risks, so the same patients are above it."""
    cutoff = model.cutoff
    if cutoff is not None:
        cutoff = float(model.kind.risks(intercept + slope * model.kind.linear_predictors(np.array(cutoff))))
    update = {
        "name": f"{model.name} (recalibrated)",
        "calibration": (intercept + slope * model.calibration[0], slope * model.calibration[1]),
        "cutoff": cutoff,
        "fingerprints": [*model.fingerprints, *learned_from],
    }
    return model.model_copy(update=update)
