"""Standardised columns, laid out as the kernels in `solvers` take them."""

from typing import NamedTuple

import numpy as np

from radiomics_core.base.arrays import Bools, Floats
from radiomics_core.solvers.dense import PADDING, standardised, with_intercept


class Scaled(NamedTuple):
    """`x` has a row per column, (value - mean) * factor, where the factor of a constant column is 0."""

    x: Floats
    mean: Floats
    factor: Floats
    training: Floats

    def with_intercept(self) -> Floats:
        return with_intercept(self.x, np.ones(len(self.x), bool))  # type: ignore[return-value]

    def in_own_units(self, beta: Floats) -> tuple[float, Floats]:
        """The intercept and coefficients of the unscaled columns, from those of `with_intercept`."""
        coefficients = beta[1:] * self.factor
        return float(beta[0] - coefficients @ self.mean), coefficients


def standardise(values: Floats) -> Scaled:
    training = padded(np.ones(len(values)))
    return Scaled(*standardised(np.ascontiguousarray(values, float), training), training)


def padded(per_patient: Floats | Bools) -> Floats:
    *others, count = per_patient.shape
    result = np.zeros((*others, count + -count % PADDING))
    result[..., :count] = per_patient
    return result


def row_sums(terms: Floats) -> Floats:
    """Unlike a matrix product, this rounds each row in the same way whatever the other rows and layout."""
    return np.ascontiguousarray(terms).sum(axis=-1)
