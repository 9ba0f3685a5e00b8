"""Which radiomic features are worth modelling, judged on their raw values."""

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.pipeline.recipe import Filtering
from radiomics_core.solvers.columns import longest_runs, moments


def set_aside(values: Floats, settings: Filtering) -> dict[str, Bools]:
    """For each reason, the features that it sets aside. A feature has at most one reason."""
    count, mean, variance = moments(values)
    sd = np.sqrt(variance)
    too_missing = len(values) - count > settings.max_missing * len(values) + 1e-9
    reasons = {f"missing in over {settings.max_missing:.0%} of patients": too_missing | (count == 0)}
    if settings.variation_filter:
        shared = longest_runs(np.sort(np.ascontiguousarray(values.T), axis=1))
        reasons["hardly varying"] = (sd <= 1e-10) | (sd <= settings.min_variation * np.abs(mean))
        reasons[f"the same in over {settings.max_shared:.0%} of patients"] = shared > np.maximum(
            settings.max_shared * len(values) + 1e-9, 1
        )
    explained = np.zeros(values.shape[1], bool)
    for reason, features in reasons.items():
        reasons[reason] = features & ~explained
        explained = explained | features
    return reasons
