"""What the LASSO's solver asks of a loss. lasso_logistic.py is one to follow.

A loss is a NamedTuple of arrays with one entry per row of the table. The solver orders those rows, merges
the ones that repeat and makes the arrays floats. Numba compiles the solver once for each class of loss and
caches it under that class, which it could not do for a jitclass or for a kernel passed as an argument.

Keep a loss in this package. Every process that reads the cache must be able to import it, and only a change
here renews the cache. One from elsewhere needs a process with its own NUMBA_CACHE_DIR.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from numba import types
from numba.extending import overload_method

from radiomics_core.base.arrays import Bools, Floats, Ints
from radiomics_core.solvers.dense import Reals


class Training(NamedTuple):
    """The patients that one fit learns from. Both are 0 for a row that is held out."""

    copies: Floats  # how many equal patients a row stands for
    weight: Floats  # their share of the patients


class NullModel(NamedTuple):
    """The best fit with no column. A loss that ignores a shift of every score, as Cox's does, has no
    intercept, and gives 0 for the first two."""

    intercept: float
    intercept_curvature: float
    loss: float


class Loss(Protocol):
    """Half the deviance per patient: convex in the scores, and 0 for a perfect fit.

    The last four methods are kernels.
    """

    def __iter__(self) -> Iterator[Reals]: ...

    @property
    def curvature_rows(self) -> int:
        """`curvature` is this many arrays over the rows, for whatever `times_curvature` needs."""

    def row_order(self) -> Ints:
        """The order in which the kernels want the rows. Equal rows that lie side by side should stay so."""

    def null_model(self, training: Training, residual: Floats, curvature: Floats) -> NullModel:
        """Also set `residual` and `curvature` as `evaluate` would, but with residuals not yet weighted."""

    def evaluate(self, training: Training, score: Floats, residual: Floats, curvature: Floats) -> float:
        """Return the loss. Set `residual` to minus its gradient in the scores, and set `curvature`."""

    def times_curvature(self, curvature: Floats, x: Floats, centre: float, scale: float, out: Floats) -> None:
        """Set `out` to the Hessian in the scores times `(x - centre) * scale`.

        An approximate Hessian costs steps but no accuracy.
        """

    def held_out_deviance(self, held_out: Bools, copies: Floats, score: Floats) -> tuple[float, float]:
        """The deviance that the `held_out` rows add, and the count that it is averaged over.

        `copies` and `score` cover every row, held out or not.
        """


def _let_kernels_call(name: str) -> None:
    @overload_method(types.BaseNamedTuple, name, jit_options={"forceinline": True})  # type: ignore[call-arg]
    def resolve(loss: Any, *arguments: Any) -> Callable[..., Any]:
        method = getattr(loss.instance_class, name)

        def call(loss: Any, *arguments: Any) -> Any:
            return method(loss, *arguments)

        return call


for _name in ("null_model", "evaluate", "times_curvature", "held_out_deviance"):
    _let_kernels_call(_name)
