"""How a linear model arrives at a risk."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from plotly import graph_objects as go
from scipy.special import logit

from radiomics_core.arrays import Floats
from radiomics_core.figures.style import BLUE, GREY, ORANGE, figure, label, named_rows
from radiomics_core.pipeline.frozen.explaining import Nomogram, round_ticks

_RISKS = np.array([0.5, 0.1, 0.9, 0.3, 0.7, 0.01, 0.99, 0.05, 0.95, 0.2, 0.8, 0.001])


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
    traces = [_ruler(row, labels, positions) for row, (_, labels, positions) in enumerate(rows)]
    axes: dict[str, Any] = {
        "xaxis": {"visible": False, "range": [-8, 108]},
        "yaxis": named_rows([r[0] for r in rows], 30),
    }
    return figure(traces, "", "", 60 + 58 * len(rows), showlegend=False, **axes)


def _ruler(row: int, labels: Sequence[str], positions: Floats) -> dict[str, Any]:
    """Labels go above the line, or below where there is no room. Hovering shows those that fit nowhere."""
    taken: dict[str, list[tuple[float, float]]] = {"top center": [], "bottom center": []}
    sides, texts = [], []
    for text, position in zip(labels, positions, strict=True):
        reach = 0.9 * len(text) + 0.5
        free = [
            side for side, used in taken.items() if all(abs(position - at) > reach + own for at, own in used)
        ]
        sides.append(free[0] if free else "top center")
        texts.append(label(text) if free else "")
        if free:
            taken[free[0]].append((position, reach))
    return {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": positions,
        "y": [row] * len(positions),
        "text": texts,
        "textposition": sides,
        "textfont": {"size": 11},
        "hovertext": [label(text) for text in labels],
        "hoverinfo": "text",
        "line": {"color": GREY, "width": 1.5},
        "marker": {"symbol": "line-ns-open", "size": 8, "color": GREY},
    }
