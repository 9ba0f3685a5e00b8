"""How a linear model arrives at a risk."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from plotly import graph_objects as go
from scipy.special import logit

from radiomics_core.base.arrays import Floats
from radiomics_core.figures.style import BLUE, GREY, ORANGE, figure, label, named_rows
from radiomics_core.pipeline.frozen.explaining import Nomogram, round_ticks

_RISKS = np.array([0.5, 0.1, 0.9, 0.3, 0.7, 0.01, 0.99, 0.05, 0.95, 0.2, 0.8, 0.001])
_MARGIN = 8  # in points


def contribution_bars(contributions: Mapping[str, float]) -> go.Figure:
    names = sorted(contributions, key=lambda name: -abs(contributions[name]))
    sizes = [contributions[name] for name in names]
    bars: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "x": sizes,
        "y": list(range(len(names))),
        "hoverinfo": "x",
    }
    bars["marker"] = {"color": [ORANGE if size > 0 else BLUE for size in sizes]}
    title = "Lowers or raises the risk (log-odds)"
    return figure([bars], title, "", 110 + 28 * len(names), yaxis=named_rows(names), xaxis={"zeroline": True})


def nomogram_chart(nomogram: Nomogram) -> go.Figure:
    totals = np.array(round_ticks(0, sum(scale.points.max() for scale in nomogram.scales)))
    at_risk = (logit(_RISKS) - nomogram.lowest) / nomogram.per_point * 100 / totals[-1]
    shown = (at_risk >= 0) & (at_risk <= 100)
    rows = [
        ("Points", [str(points) for points in range(0, 101, 10)], np.arange(0.0, 101, 10)),
        *nomogram.scales,
        ("Total points", [f"{total:g}" for total in totals], totals * 100 / totals[-1]),
        ("Risk", [f"{100 * risk:g}%" for risk in _RISKS[shown]], at_risk[shown]),
    ]
    rulers = [
        (name, ruler)
        for name, labels, at in rows
        for ruler in _rulers(labels, at, name in nomogram.categories)
    ]
    traces = [ruler | {"y": [row] * len(ruler["x"])} for row, (_, ruler) in enumerate(rulers)]
    x_axis, y_axis = (
        {"visible": False, "range": [-_MARGIN, 100 + _MARGIN]},
        named_rows([name for name, _ in rulers], 30),
    )
    return figure(traces, "", "", 50 + 44 * len(rulers), showlegend=False, xaxis=x_axis, yaxis=y_axis)


def _rulers(labels: Sequence[str], positions: Floats, label_all: bool) -> list[dict[str, Any]]:
    """Labels go above the line, or below. With `label_all`, those that fit neither side get a further line."""
    taken: dict[str, list[tuple[float, float]]] = {"top": [], "bottom": []}
    sides = {}
    for index, (text, position) in enumerate(zip(labels, positions, strict=True)):
        reach = 0.8 * len(text) + 0.5
        # A long label near an end starts at its tick, or it would be cut off.
        align = (
            "right"
            if position - reach < -_MARGIN
            else "left"
            if position + reach > 100 + _MARGIN
            else "center"
        )
        middle = position + {"right": reach, "left": -reach, "center": 0}[align]
        for side, used in taken.items():
            if all(abs(middle - at) > reach + own for at, own in used):
                used.append((middle, reach))
                sides[index] = f"{side} {align}"
                break
    shown = list(sides) if label_all else list(range(len(labels)))
    ruler = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": positions[shown],
        "text": [label(labels[index]) if index in sides else "" for index in shown],
        "textposition": [sides.get(index, "top center") for index in shown],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
        "line": {"color": GREY, "width": 1.5},
        "marker": {"symbol": "line-ns-open", "size": 8, "color": GREY},
    }
    left = [index for index in range(len(labels)) if index not in shown]
    return [ruler, *(_rulers([labels[index] for index in left], positions[left], True) if left else [])]
