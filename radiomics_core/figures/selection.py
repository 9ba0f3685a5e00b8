"""The course of a search, and what it chose."""

from collections.abc import Mapping

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.screen import ScreenResult
from radiomics_core.analyses.select import SelectResult
from radiomics_core.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    band,
    faded,
    figure,
    guide,
    label,
    line,
    named_rows,
)
from radiomics_core.selection.selector import Trace

MOST_BARS = 25


def trace(result: SelectResult, search: Trace) -> go.Figure:
    steps = np.arange(len(search.best))
    last = search.planned_steps or max(1, len(steps) - 1)
    traces = []
    if result.chance_traces:
        chance = np.array(result.chance_traces)
        traces.append(
            band(steps, chance.min(0), chance.max(0), f"Best on {len(chance)} shuffled outcomes", GREY)
        )
        gaps = np.full((len(chance), 1), np.nan)
        x, y = np.tile([*steps, np.nan], len(chance)), np.hstack([chance, gaps]).ravel()
        thin = {"line": {"color": faded(GREY, 0.35), "width": 1}, "showlegend": False, "hoverinfo": "skip"}
        traces.append(line(x, y, "Shuffled", GREY) | thin)
    mode = "lines+markers" if len(steps) < 20 else "lines"
    traces.append(line(steps, search.mean, "Mean", PALETTE[4], "dot", mode=mode))
    traces.append(line(steps, search.best, "Best (optimistic)", BLUE, mode=mode))
    if result.held_out:
        traces.append(
            line(
                [0, last],
                [result.held_out.held_out().value] * 2,
                f"Held-out {result.measure}",
                ORANGE,
                "dash",
            )
        )
    x_axis = {"range": [-0.01 * last, 1.01 * last]} | ({"dtick": 1} if last < 12 else {})
    return figure(traces, search.step_name, result.measure, 380, xaxis=x_axis)


def frequencies(shares: Mapping[str, Mapping[str, float]], axis_title: str) -> go.Figure:
    """One set of bars per entry of `shares`, for the variables that lead in the first."""
    every = {name for own in shares.values() for name in own}
    names = sorted(every, key=lambda name: ([-own.get(name, 0) for own in shares.values()], name))[:MOST_BARS]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": list(range(len(names))),
            "x": [own.get(name, 0) for name in names],
            "hovertext": [label(name) for name in names],
            "hoverinfo": "text+x",
            "name": label(title),
            "marker": {"color": colour},
        }
        for (title, own), colour in zip(shares.items(), [BLUE, ORANGE], strict=False)
    ]
    height = 120 + (14 + 8 * len(traces)) * len(names)
    return figure(
        traces, axis_title, "", height, xaxis={"tickformat": ".0%", "range": [0, 1]}, yaxis=named_rows(names)
    )


def median_aucs(result: ScreenResult) -> go.Figure:
    groups: dict[tuple[str, str], list[int]] = {
        ("Not kept", GREY): [],
        ("Dropped for its correlation", ORANGE): [],
        ("Kept", BLUE): [],
    }
    for rank, row in enumerate(result.features):
        list(groups.values())[2 if row.kept else 1 if row.displaced_by else 0].append(rank)
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": np.array(ranks) + 1,
            "y": np.array([result.features[rank].median_auc for rank in ranks]),
            "text": [label(result.features[rank].feature) for rank in ranks],
            "hoverinfo": "text+y",
            "name": name,
            "marker": {"color": colour, "size": 10 if name == "Kept" else 6},
        }
        for (name, colour), ranks in groups.items()
    ]
    return figure(
        traces,
        "Features, best first",
        f"Median {result.measure}",
        shapes=[guide("y", result.settings.min_auc)],
    )
