"""ComBat (Johnson, Li and Rabinovic 2007): scanner effects shrunk across features by empirical Bayes."""

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.harmonise.harmoniser import FeatureMatrix, Harmoniser
from radiomics_core.harmonise.rules import Line
from radiomics_core.solvers.columns import ROUNDING, group_moments, moments

_BLOCK = 64  # features at a time, so that the non-parametric weights stay in cache


class ComBat(Harmoniser):
    """x = mean + covariates @ slopes + sd * (location + scale * noise); the location and scale are removed."""

    description = "harmonised with parametric ComBat [johnson]"
    min_patients = 20
    takes_covariates = True
    keeps_units = True
    borrows_across_features = True

    def fit_pooled(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        self.slopes_ = _within_scanner_slopes(matrix)
        rest = matrix.values - matrix.covariates @ self.slopes_
        count, mean, squares = group_moments(rest, matrix.scanner, len(matrix.names))
        present = [matrix.names[code] for code in np.unique(matrix.scanner)]
        # A lone scanner has nothing to be matched to, so it is its own reference.
        reference = present[0] if len(present) == 1 else self.reference
        self.reference_ = reference if reference in present else None
        target = [matrix.names.index(self.reference_)] if self.reference_ is not None else slice(None)
        total = np.maximum(count[target].sum(0), 1)
        self.mean_ = np.nansum(count[target] * mean[target], 0) / total
        sd = np.sqrt(squares[target].sum(0) / total)
        self.sd_ = np.where(sd > ROUNDING * np.abs(self.mean_), sd, 0.0)
        return np.zeros_like(sd), np.ones_like(sd)

    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        count, mean, variance = moments(self._standardised(matrix))
        if matrix.names[matrix.scanner[0]] == self.reference_:
            return np.zeros_like(mean), np.ones_like(mean)
        # A constant feature is only centred, and says nothing about the others.
        varies = (variance > 0) & (self.sd_ > 0)
        if varies.sum() > 1:
            mean[varies], variance[varies] = self.shrink(count[varies], mean[varies], variance[varies])
        return mean, np.where(varies, np.sqrt(variance), 1.0)

    def adjust(self, matrix: FeatureMatrix, location: Floats, scale: Floats) -> Floats:
        standardised = self._standardised(matrix)
        return matrix.values + ((standardised - location) / scale - standardised) * self._unit

    def as_rule(self, feature: int, location: Floats, scale: Floats) -> Line:
        slope = 1 / scale[feature]
        intercept = (1 - slope) * self.mean_[feature] - slope * location[feature] * self._unit[feature]
        return Line(float(intercept), float(slope), tuple(((1 - slope) * self.slopes_[:, feature]).tolist()))

    def shrink(self, count: Floats, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """Posterior means under a normal prior on the location and an inverse-gamma prior on the variance."""
        prior_mean, prior_spread = mean.mean(), mean.var(ddof=1)
        typical, spread = variance.mean(), variance.var(ddof=1)
        if spread < 1e-24:
            return mean, variance
        shape, rate = 2 + typical**2 / spread, typical + typical**3 / spread
        location, scale = mean, variance
        for _ in range(1000):
            new_location = (prior_spread * count * mean + scale * prior_mean) / (prior_spread * count + scale)
            squares = (count - 1) * variance + count * (mean - new_location) ** 2
            new_scale = (squares / 2 + rate) / (count / 2 + shape - 1)
            # The stopping rule of R's sva, signed denominator included, so that the two agree.
            with np.errstate(divide="ignore", invalid="ignore"):
                moved = (abs(new_location - location) / location > 1e-4) | (
                    abs(new_scale - scale) / scale > 1e-4
                )
            location, scale = new_location, new_scale
            if not moved.any():
                break
        return location, scale

    @property
    def _unit(self) -> Floats:
        return np.where(self.sd_ > 0, self.sd_, 1.0)

    def _standardised(self, matrix: FeatureMatrix) -> Floats:
        return (matrix.values - self.mean_ - matrix.covariates @ self.slopes_) / self._unit


class NonParametricComBat(ComBat):
    description = "harmonised with non-parametric ComBat [johnson]"

    def shrink(self, count: Floats, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """The other features' estimates, weighted by their likelihood for this one, in log space."""
        shrunk = np.empty((len(mean), 2))
        estimates, log_variance = np.column_stack([mean, variance]), np.log(variance)
        for start in range(0, len(mean), _BLOCK):
            own = np.arange(start, min(start + _BLOCK, len(mean)))
            n = count[own, None]
            squares = (n - 1) * variance[own, None] + n * (mean[own, None] - mean) ** 2
            log_weight = -0.5 * (n * log_variance + squares / variance)
            log_weight[own - start, own] = -np.inf
            # Below -700 a weight is nil anyway, and exp slows down on subnormal numbers.
            weight = np.exp(np.maximum(log_weight - log_weight.max(1, keepdims=True), -700))
            shrunk[own] = weight @ estimates / weight.sum(1, keepdims=True)
        return shrunk[:, 0], shrunk[:, 1]


def _within_scanner_slopes(matrix: FeatureMatrix) -> Floats:
    """Least squares with an intercept per scanner. A covariate that only follows the scanner gets no slope."""
    slopes = np.zeros((matrix.covariates.shape[1], matrix.values.shape[1]))
    if not slopes.size:
        return slopes
    known = ~np.isnan(matrix.values)
    patterns: dict[bytes, list[int]] = {}
    for feature, pattern in enumerate(known.T):
        patterns.setdefault(pattern.tobytes(), []).append(feature)
    size = np.maximum(np.abs(matrix.covariates).max(0), 1e-300)
    for features in patterns.values():
        rows = known[:, features[0]]
        both = np.ascontiguousarray(
            np.hstack([matrix.covariates[rows] / size, matrix.values[:, features][rows]])
        )
        centred = both - group_moments(both, matrix.scanner[rows], len(matrix.names))[1][matrix.scanner[rows]]
        covariates = np.where(np.abs(centred[:, : len(size)]) < 1e-12, 0.0, centred[:, : len(size)])
        slopes[:, features] = np.linalg.lstsq(covariates, centred[:, len(size) :], 1e-9)[0] / size[:, None]
    return slopes
