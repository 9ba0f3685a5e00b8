"""A random forest of shallow trees, each balanced for the outcomes in its own bootstrap sample."""

from math import isqrt
from typing import Self

import numpy as np

from radiomics_core.base.arrays import Floats
from radiomics_core.base.errors import InputError
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.solvers import forest
from radiomics_core.targets.binary.target import Binary

TREES = 100
DEPTH = 3


class RandomForest(Model[Binary]):
    serves = (Binary,)
    description = (
        f"a random forest of {TREES} trees of depth {DEPTH}, each grown on a class-balanced bootstrap sample "
        "and trying the square root of the number of columns at each split"
    )

    def fit(self, design: Design, target: Binary) -> Self:
        x = np.ascontiguousarray(design.values.T)
        bag_seed, seed = random_stream(self.seed, "forest").integers(2**62, size=2).tolist()
        bags = forest.draw_bags(np.unique(design.patient, return_inverse=True)[1], TREES, bag_seed)
        trees = forest.grow(x, x.argsort(axis=1), target.events, bags, DEPTH, isqrt(len(x)), seed)
        self._unseen = bags.T == 0
        self.columns_, self.thresholds_, self.leaves_ = trees
        return self

    def decision_function(self, values: Floats) -> Floats:
        return self._votes(values).mean(axis=1)

    def unseen_scores(self, design: Design, target: Binary) -> Floats:
        """Each patient's mean vote among the trees that did not draw that patient."""
        return (self._votes(design.values) * self._unseen).sum(1) / np.maximum(self._unseen.sum(1), 1)

    def _votes(self, values: Floats) -> Floats:
        # The kernel checks no bounds, and these arrays may come from a file.
        columns = np.ascontiguousarray(self.columns_, np.int64)
        thresholds, leaves = np.ascontiguousarray(self.thresholds_, float), np.asarray(self.leaves_, float)
        shaped = columns.shape == thresholds.shape == (TREES, 2**DEPTH - 1) and leaves.shape == (
            TREES,
            2**DEPTH,
        )
        if not (shaped and columns.min() >= 0 and columns.max() < values.shape[1]):
            raise InputError("The model's trees are damaged. Fit and save the model again.")
        return forest.votes(np.ascontiguousarray(values, float), columns, thresholds, leaves)
