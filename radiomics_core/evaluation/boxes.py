"""Boxplots as percentiles, so that a chart holds no patient's value."""

import numpy as np

from radiomics_core.base.arrays import Floats

BOX_PERCENTILES = [5, 25, 50, 75, 95]
FEWEST_FOR_A_BOX = 6  # with fewer, the percentiles would give back every value


def percentile_boxes(values: Floats) -> Floats:
    """Per column, of the known values, interpolated as NumPy does; its nanpercentile is ten times slower."""
    if not len(values):
        return np.full((len(BOX_PERCENTILES), values.shape[1]), np.nan)
    ordered, known = np.sort(values, axis=0), (~np.isnan(values)).sum(0)
    position = np.outer(BOX_PERCENTILES, np.maximum(known - 1, 0)) / 100
    below, above = (
        np.take_along_axis(ordered, side(position).astype(int), 0) for side in (np.floor, np.ceil)
    )
    return np.where(known >= FEWEST_FOR_A_BOX, below + (above - below) * (position % 1), np.nan)
