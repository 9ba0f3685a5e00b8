"""The few variables that carry a model's scores. A verdict names them, so that a stray one is seen."""

from collections.abc import Mapping, Sequence

import numpy as np

from radiomics_core.base.arrays import Floats

MOST = 3
_SHARE_OF_THE_STRONGEST = 0.5


def weights(values: Floats, owners: Sequence[str], scores: Floats) -> dict[str, float]:
    """For the variable that owns each column: the largest |r| of its columns with the scores."""
    values, scores = values - values.mean(0), scores - scores.mean()
    lengths = np.linalg.norm(values, axis=0) * np.linalg.norm(scores)
    correlations = np.abs(scores @ values) / np.where(lengths > 0, lengths, np.inf)
    return {owners[column]: float(correlations[column]) for column in np.argsort(correlations, kind="stable")}


def leading(weights: Mapping[str, float]) -> list[str]:
    """Rounded, so that columns which are copies of each other come in the order of their names."""
    ranked = sorted(weights, key=lambda name: (-round(weights[name], 9), name))[:MOST]
    return [name for name in ranked if weights[name] > _SHARE_OF_THE_STRONGEST * weights[ranked[0]]]
