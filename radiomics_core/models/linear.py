"""What the models with a linear score share."""

from radiomics_core.base.arrays import Floats
from radiomics_core.models.model import Kind, Model
from radiomics_core.solvers.scaling import row_sums


class LinearModel(Model[Kind]):
    """`fit` sets the intercept and the coefficients, in the units of the `transformed` columns."""

    intercept_: float
    coefficients_: Floats

    def decision_function(self, values: Floats) -> Floats:
        return self.intercept_ + row_sums(self.transformed(values) * self.coefficients_)

    def linear_terms(self) -> tuple[float, Floats]:
        return self.intercept_, self.coefficients_
