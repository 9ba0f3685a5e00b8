"""How well the two halves of the patients agree."""

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.clearance import ClearanceResult
from radiomics_core.figures.style import BLUE, GREY, figure, guide, histogram, label, line


def rp_histogram(result: ClearanceResult) -> go.Figure:
    edges = np.linspace(-1, 1, 41)
    traces = [
        histogram(result.shuffled_rp, edges, "Shuffled outcomes", GREY),
        histogram(result.known_rp, edges, "This cohort", BLUE),
    ]
    return figure(
        traces,
        "Rp: agreement between the two halves",
        "Share of splits",
        barmode="overlay",
        xaxis={"range": [-1, 1]},
        yaxis={"tickformat": ".0%"},
        shapes=[guide("x", result.settings.min_rp, "Needed")],
    )


def uncertainty_histogram(result: ClearanceResult) -> go.Figure:
    bars = histogram(np.clip(result.uncertainties, -1.5, 2.5), np.linspace(-1.5, 2.5, 41), "Features", BLUE)
    limit = guide("x", result.settings.max_uncertainty, "Limit")
    return figure([bars], "Relative uncertainty", "Share", 280, yaxis={"tickformat": ".0%"}, shapes=[limit])


def count_histogram(result: ClearanceResult) -> go.Figure:
    most = int(result.features_per_split.max())
    step = most // 30 + 1
    bars = histogram(result.features_per_split, np.arange(0, most + step + 1, step) - 0.5, "Splits", BLUE)
    return figure([bars], "Features above the threshold", "Share of splits", 280, yaxis={"tickformat": ".0%"})


def halves_scatter(result: ClearanceResult, split: int) -> go.Figure:
    first, second = result.first[split], result.second[split]
    taken, names = (
        np.abs(first) > result.settings.min_correlation,
        np.array([label(n) for n in result.features]),
    )
    reach = float(max(np.abs(first).max(), np.abs(second).max()))
    traces = [line([-reach, reach], [-reach, reach], "Perfect agreement", GREY, "dash")]
    for rows, name, colour in (~taken, "Below the threshold", GREY), (taken, "Followed", BLUE):
        points = {
            "type": "scatter",
            "mode": "markers",
            "x": first[rows],
            "y": second[rows],
            "text": names[rows],
        }
        traces.append(points | {"name": name, "marker": {"color": colour}, "hoverinfo": "text+x+y"})
    return figure(traces, "Correlation with the outcome, first half", "Second half")
