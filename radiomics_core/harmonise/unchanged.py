"""No harmonisation."""

import numpy as np

from radiomics_core.arrays import Floats
from radiomics_core.harmonise.harmoniser import Harmoniser, Scans


class Unchanged(Harmoniser):
    description = "left as measured, with no harmonisation"
    min_patients = 1
    depends_on_scanner = False

    def estimate(self, scans: Scans) -> tuple[Floats, Floats]:
        features = scans.values.shape[1]
        return np.zeros(features), np.ones(features)
