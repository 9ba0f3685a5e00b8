"""One model with no settings: the mean of a sparse linear model and of extra trees.

The two err differently. The linear half sees only the order of each column's values, so skew and outliers
cannot sway it. The trees see the values themselves, in the columns that a milder LASSO keeps, and can find
thresholds and interactions. Nothing is tuned: on small cohorts a cross-validated penalty is mostly noise,
and a fixed rule keeps the scores of different fits on one scale.
"""

from math import isqrt
from typing import Self

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.base.errors import InputError
from radiomics_core.evaluation.splits import random_stream
from radiomics_core.models.design import Design
from radiomics_core.models.model import Model
from radiomics_core.solvers import extra_trees
from radiomics_core.solvers.lasso import fit_at_penalty
from radiomics_core.solvers.lasso_logistic import LogisticLoss
from radiomics_core.solvers.scaling import row_sums
from radiomics_core.targets.binary.target import Binary

# Shares of the penalty that would keep out every column of pure noise.
LINEAR_PENALTY, TREE_PENALTY = 0.2, 0.1
TREES = 300
KNOTS = 64


class Recommended(Model[Binary]):
    serves = (Binary,)
    description = (
        "the mean of two predicted probabilities: from a LASSO logistic regression on normal scores, and from "
        f"{TREES} extremely randomised trees on the variables kept by a milder LASSO, with both penalties "
        "set by the numbers of patients, events and variables"
    )
    selects_variables = True

    def fit(self, design: Design, target: Binary) -> Self:
        values, (rows, columns) = design.values, design.values.shape
        noise_penalty = target.events.std() * np.sqrt(2 * np.log(2 * columns) / rows)

        knots = _knots(values)
        self.intercept_, slopes = fit_at_penalty(
            _normal_scores(values, knots), LogisticLoss(target.events), LINEAR_PENALTY * noise_penalty
        )
        self.linear_columns_ = slopes != 0
        self.slopes_, self.knots_ = slopes[self.linear_columns_], knots[:, self.linear_columns_]

        self.tree_columns_ = (
            fit_at_penalty(values, LogisticLoss(target.events), TREE_PENALTY * noise_penalty)[1] != 0
        )
        self.is_root_, self.child_offsets_, self.split_columns_, self.numbers_ = extra_trees.grow(
            values[:, self.tree_columns_],
            target.events,
            TREES,
            isqrt(rows),
            random_stream(self.seed, "extra trees"),
        )
        return self

    def decision_function(self, values: Floats) -> Floats:
        scores = _normal_scores(np.compress(self.linear_columns_, values, axis=1), self.knots_)
        linear = expit(self.intercept_ + row_sums(scores * self.slopes_))
        trees = self._tree_vote(np.compress(self.tree_columns_, values, axis=1))
        return logit(np.clip((linear + trees) / 2, 1e-12, 1 - 1e-12))

    def columns_used(self) -> Bools:
        return self.linear_columns_ | self.tree_columns_

    def _tree_vote(self, values: Floats) -> Floats:
        # The kernel checks no bounds, and these arrays may come from a file.
        nodes = extra_trees.Nodes(
            np.asarray(self.is_root_, bool),
            np.asarray(self.child_offsets_, np.int64),
            np.asarray(self.split_columns_, np.int64),
            np.asarray(self.numbers_, float),
        )
        if not nodes.is_sound(values.shape[1]):
            raise InputError("The model's trees are damaged. Fit and save the model again.")
        return extra_trees.mean_vote(values, nodes)


def _knots(values: Floats) -> Floats:
    """Knot x column: the quantiles that would be evenly spaced if the column were normal."""
    reach = ndtri(len(values) / (len(values) + 1))
    position = ndtr(np.linspace(-reach, reach, KNOTS)) * (len(values) - 1)
    ordered, below = np.sort(values, axis=0), position.astype(int)
    return ordered[below] + (position - below)[:, None] * (ordered[below + 1] - ordered[below])


def _normal_scores(values: Floats, knots: Floats) -> Floats:
    """Twice the number of knots below each value, a tie counting half: a normal score, up to its units."""
    passed = np.zeros(values.shape, np.uint8)
    for knot in knots:
        passed += values > knot
        passed += values >= knot
    return passed.astype(float)
