"""No harmonisation."""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.harmonise.harmoniser import FeatureMatrix, Harmoniser


class Unchanged(Harmoniser):
    description = "left as measured, with no harmonisation"
    min_patients = 1
    depends_on_scanner = False
    keeps_units = True

    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        features = matrix.values.shape[1]
        return np.zeros(features), np.ones(features)
