"""Per-scanner standardisation."""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.harmonise.harmoniser import FeatureMatrix, Harmoniser
from radiomics_core.solvers.columns import moments, within_group_sd


class Standardise(Harmoniser):
    """Mean 0 and SD 1 (n - 1). A feature that is constant on a scanner takes the pooled within-scanner SD."""

    description = "standardised to mean 0 and SD 1 within each scanner [standardisation]"

    def fit_pooled(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        within = within_group_sd(matrix.values, matrix.scanner)
        self.within_sd_ = np.where(within > 0, within, 1.0)
        return self.estimate(matrix)

    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        _, mean, variance = moments(matrix.values)
        return mean, np.where(variance > 0, np.sqrt(variance), self.within_sd_)
