"""A support vector machine with a Gaussian kernel."""

from typing import Self

import numpy as np

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.models.folds import kernel_scorer
from radiomics_core.models.model import Model, SubsetScorer
from radiomics_core.solvers import rbf_svm
from radiomics_core.solvers.dense import Singles
from radiomics_core.solvers.scaling import padded, row_sums, standardise
from radiomics_core.targets.binary.target import Binary

# log2 of C = 1 and of gamma * columns = 1.
DEFAULT_TUNING = (0.0, 0.0)
# Patients are scored this many at a time, to bound the memory.
BLOCK = 64


class RbfSvm(Model[Binary]):
    serves = (Binary,)
    description = (
        "a support vector machine with a radial basis function kernel on standardised columns "
        "(C = 1 and gamma = 1 / number of columns, unless a search tuned them)"
    )
    tuning_ranges = {"log2 C": (-3.0, 6.0), "log2 (gamma × columns)": (-6.0, 2.0)}
    holds_patient_values = True

    def fit(self, design: Design, target: Binary) -> Self:
        x, self.mean_, self.factor_, training = standardise(design.values)
        log2_cost, log2_width = self.tuning or DEFAULT_TUNING
        self.gamma_ = float(2.0**log2_width / len(x))
        similarity = np.empty((len(training), len(training)), np.float32)
        rbf_svm.fill_similarities(x.astype(np.float32), self.gamma_, similarity)
        weights, self.intercept_, self.converged_ = rbf_svm.smo(
            similarity, padded(target.events), training, 2.0**log2_cost
        )
        self.support_, self.weights_ = np.ascontiguousarray(x.T[weights != 0]), weights[weights != 0]
        return self

    def decision_function(self, values: Floats) -> Floats:
        scaled = np.ascontiguousarray((values - self.mean_) * self.factor_)
        support_squares = row_sums(self.support_**2)
        scores = np.empty(len(values))
        for start in range(0, len(values), BLOCK):
            block = scaled[start : start + BLOCK]
            # Unlike a matrix product, einsum rounds each row in the same way whatever the other rows.
            products = np.einsum("pc,sc->ps", block, self.support_)
            distances = row_sums(block**2)[:, None] + support_squares - 2 * products
            scores[start : start + BLOCK] = row_sums(np.exp(-self.gamma_ * distances) * self.weights_)
        return scores + self.intercept_

    def warnings(self) -> list[str]:
        return (
            [] if self.converged_ else ["The RBF SVM stopped before it converged, so its scores are rough."]
        )

    def subset_scorer(self, design: Design, target: Binary, folds: Ints) -> SubsetScorer:
        return kernel_scorer(_subset_scores, design, target, folds, np.float32)


def _subset_scores(x: Singles, y: Floats, trainings: Floats, columns: Bools, tuning: Floats) -> Floats:
    tuning = tuning if tuning.size else np.tile(DEFAULT_TUNING, (len(columns), 1))
    return rbf_svm.subset_scores(x, y, trainings, columns, tuning)
