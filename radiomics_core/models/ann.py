"""A small neural network with one hidden layer."""

from functools import partial
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats, Ints
from radiomics_core.models.design import Design
from radiomics_core.models.folds import kernel_scorer
from radiomics_core.models.model import Model, SubsetScorer
from radiomics_core.solvers import ann
from radiomics_core.solvers.scaling import padded, row_sums, standardise
from radiomics_core.targets.binary.target import Binary


class NeuralNetwork(Model[Binary]):
    serves = (Binary,)
    description = (
        f"a neural network with one hidden layer of {ann.UNITS} ReLU units and weight decay 1, trained on "
        f"standardised columns by {ann.STEPS} full-batch Adam steps at a learning rate of {ann.RATE}"
    )

    def fit(self, design: Design, target: Binary) -> Self:
        scaled = standardise(design.values)
        self.mean_, self.factor_ = scaled.mean, scaled.factor
        x = scaled.with_intercept().astype(np.float32)
        network = ann.train(x, padded(target.events), scaled.training, self._draws(design))[0].astype(float)
        self.biases_, self.weights_, self.outputs_ = network[:-1, 0], network[:-1, 1:-1], network[:-1, -1]
        self.intercept_ = float(network[-1, 0])
        return self

    def decision_function(self, values: Floats) -> Floats:
        scaled = (values - self.mean_) * self.factor_
        hidden = np.column_stack([row_sums(scaled * unit) for unit in self.weights_]) + self.biases_
        return self.intercept_ + row_sums(np.maximum(hidden, 0) * self.outputs_)

    def subset_scorer(self, design: Design, target: Binary, folds: Ints) -> SubsetScorer:
        return kernel_scorer(
            partial(ann.subset_scores, self._draws(design)), design, target, folds, np.float32
        )

    def _draws(self, design: Design) -> Floats:
        """Fewer columns take the first of the same draws, so a search and a fit start alike."""
        return np.random.RandomState(self.seed % 2**32).uniform(
            -1, 1, ann.draws_needed(design.values.shape[1])
        )
