"""One look for every figure, in light and dark themes."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly import graph_objects as go

# Okabe and Ito's colour-blind-safe hues, then Tol's, without those that vanish on white or on black.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#44AA99", "#AA4499"]
BLUE, ORANGE = PALETTE[:2]
GREY = "#8C8C8C"

CHART_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d"],
    "toImageButtonOptions": {"format": "svg"},
}


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def faded(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def label(text: object) -> str:
    """Plotly reads tags and %{fields} in text; this shows them as they are."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def figure(traces: list[Any], x: str = "", y: str = "", height: int = 340, **layout: Any) -> go.Figure:
    """`x` and `y` are plain-text axis titles."""
    for axis, title in ("xaxis", x), ("yaxis", y):
        layout[axis] = {"title": {"text": label(title)}, "automargin": True, "zeroline": False} | layout.get(
            axis, {}
        )
    defaults = {
        "height": height,
        "template": {"layout": {"colorway": PALETTE}},
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "title": {"text": ""}},
    }
    return go.Figure(traces, defaults | layout)


def guide(axis: str, at: float, text: str = "") -> dict[str, Any]:
    """A dashed line across the plot where `axis` is `at`, for `shapes`."""
    across = "y" if axis == "x" else "x"
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{across}ref": f"{across} domain",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"color": GREY, "dash": "dash", "width": 1.5},
        "label": {
            "text": label(text),
            "textposition": "end",
            "textangle": 0,
            "xanchor": "left",
            "yanchor": "top",
        },
    }


def line(x: Any, y: Any, name: str, line_colour: str, dash: str = "solid", **trace: Any) -> dict[str, Any]:
    style = {"color": line_colour, "dash": dash, "width": 2}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": label(name), "line": style} | trace


def band(x: Any, low: Any, high: Any, name: str, band_colour: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "none",
        "x": [*x, *x[::-1]],
        "y": [*low, *high[::-1]],
        "fill": "toself",
        "fillcolor": faded(band_colour, 0.2),
        "name": label(name),
        "hoverinfo": "skip",
    }


def histogram(values: Any, edges: Any, name: str, bar_colour: str) -> dict[str, Any]:
    """Shares per bin, counted here so that the chart holds no single values."""
    counts = np.histogram(values, edges)[0]
    return {
        "type": "bar",
        "x": (edges[:-1] + edges[1:]) / 2,
        "y": counts / max(1, counts.sum()),
        "width": float(edges[1] - edges[0]) * 0.94,
        "name": label(name),
        "marker": {"color": faded(bar_colour, 0.75)},
    }


def named_rows(names: Sequence[str], longest: int = 60) -> dict[str, Any]:
    """A y axis that lists `names` from the top, at positions 0, 1, ... Long ones keep both their ends."""
    short = [name if len(name) <= longest else f"{name[:12]}…{name[13 - longest :]}" for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name) for name in short]}
    return ticks | {"range": [len(names) - 0.5, -0.5], "showgrid": False}


def percentile_box(percentiles: Any) -> dict[str, Any]:
    parts = zip(["lowerfence", "q1", "median", "q3", "upperfence"], percentiles, strict=True)
    return {"type": "box"} | {part: [value] for part, value in parts}
