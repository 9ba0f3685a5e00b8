"""How one feature's measured value becomes its harmonised one, on one scanner, in numbers that can be printed."""

from typing import NamedTuple


class Line(NamedTuple):
    """intercept + slope * value, plus each covariate column times its entry in `covariate_slopes`."""

    intercept: float
    slope: float
    covariate_slopes: tuple[float, ...] = ()


class Curve(NamedTuple):
    """Straight lines between knots, and level beyond the first and the last: `np.interp(value, at, scores)`."""

    at: tuple[float, ...]  # strictly rising
    scores: tuple[float, ...]


Rule = Line | Curve
