"""Per-scanner normal scores, which match the scanners' whole distributions and not only two moments."""

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.harmonise.harmoniser import FeatureMatrix, Harmoniser
from radiomics_core.harmonise.rules import Curve
from radiomics_core.solvers.normal_scores import FEWEST_IN_A_KNOT, MOST_KNOTS, Knots


class NormalScores(Harmoniser):
    """The parameters are a table of `Knots`, in which each knot averages several patients."""

    description = (
        f"replaced by their normal scores within each scanner, interpolated between at most {MOST_KNOTS} knots "
        f"that each averaged at least {FEWEST_IN_A_KNOT} patients"
    )
    fewest_to_estimate = 2 * FEWEST_IN_A_KNOT  # one knot would give everyone the same score
    min_patients = 2 * fewest_to_estimate  # so that a training set still has those

    def fit_pooled(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        """A feature that too few patients have scores 0 for everyone."""
        at, scores = self.estimate(matrix)
        return np.nan_to_num(at), np.nan_to_num(scores)

    def estimate(self, matrix: FeatureMatrix) -> tuple[Floats, Floats]:
        values = matrix.values[_a_row_each(matrix.patient)]
        values[:, (~np.isnan(values)).sum(0) < self.fewest_to_estimate] = np.nan
        at, scores = Knots.of(values)
        return at, np.where(np.isnan(at), np.nan, scores)

    def adjust(self, matrix: FeatureMatrix, at: Floats, scores: Floats) -> Floats:
        return Knots(at, scores).apply(matrix.values)

    def as_rule(self, feature: int, at: Floats, scores: Floats) -> Curve:
        distinct, first = np.unique(at[feature], return_index=True)
        return Curve(tuple(distinct.tolist()), tuple(scores[feature, first].tolist()))


def _a_row_each(patient: Ints) -> Ints:
    """So that no knot is one patient's lesions or copies. The lesions take turns: the first is often the largest."""
    counts = np.unique(patient, return_counts=True)[1]
    return np.argsort(patient, kind="stable")[counts.cumsum() - counts + np.arange(len(counts)) % counts]
