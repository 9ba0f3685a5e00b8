"""What each variable of a linear model contributes, found by scoring patients who differ in it alone."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from radiomics_core.base.arrays import Floats
from radiomics_core.pipeline.frozen.inputs import Input
from radiomics_core.pipeline.frozen.model import RiskModel

Value = float | str | None


class Scale(NamedTuple):
    """One line of a nomogram."""

    name: str
    labels: list[str]
    points: Floats


class Nomogram(NamedTuple):
    """log-odds = `lowest` + total points * `per_point`."""

    scales: list[Scale]
    lowest: float
    per_point: float
    categories: set[str]


def contributions(model: RiskModel, patient: Mapping[str, Value], scanner: str) -> dict[str, float]:
    """In log-odds, against a patient with the development medians and reference levels."""
    return {
        item.name: float(_effects(model, item, [patient[item.name]], scanner)[0]) for item in model.inputs
    }


def nomogram(model: RiskModel, scanner: str) -> Nomogram | None:
    """In the variables' own units, on one scanner. None unless every number's range is known."""
    if (
        not model.is_linear
        or not model.inputs
        or not all(item.levels or item.limits for item in model.inputs)
    ):
        return None
    ticks = [_ticks(item) for item in model.inputs]
    effects = [
        _effects(model, item, values, scanner) for item, values in zip(model.inputs, ticks, strict=True)
    ]
    per_point = max(float(np.ptp(own)) for own in effects) / 100
    if per_point == 0:
        return None
    scales = [
        Scale(
            item.name, [v if isinstance(v, str) else f"{v:g}" for v in values], (own - own.min()) / per_point
        )
        for item, values, own in zip(model.inputs, ticks, effects, strict=True)
    ]
    typical = float(_log_odds(model, [{}], scanner)[0])
    return Nomogram(
        scales,
        typical + sum(float(own.min()) for own in effects),
        per_point,
        {item.name for item in model.inputs if item.levels},
    )


def round_ticks(low: float, high: float) -> list[float]:
    """Up to about seven round values that cover the range."""
    rough = max(high - low, 1e-300) / 6
    magnitude = 10 ** np.floor(np.log10(rough))
    step = magnitude * next(size for size in (1, 2, 5, 10) if size * magnitude >= rough)
    return [float(index * step) for index in range(int(np.floor(low / step)), int(np.ceil(high / step)) + 1)]


def _ticks(item: Input) -> list[Value]:
    if item.limits is None:
        return list(item.levels or ())
    return list(round_ticks(*item.limits) if item.limits[0] < item.limits[1] else item.limits[:1])


def _effects(model: RiskModel, item: Input, values: list[Value], scanner: str) -> Floats:
    log_odds = _log_odds(model, [{}, *({item.name: value} for value in values)], scanner)
    return log_odds[1:] - log_odds[0]


def _log_odds(model: RiskModel, changes: list[dict[str, Value]], scanner: str) -> Floats:
    typical = {item.name: item.typical for item in model.inputs}
    return model.linear_predictors(
        pd.DataFrame([typical | own for own in changes]), pd.Series([scanner] * len(changes))
    )
