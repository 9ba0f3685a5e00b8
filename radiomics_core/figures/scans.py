"""Slices with their contours, and the agreement of features between readings."""

import math
from collections.abc import Sequence

import numpy as np
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from radiomics_core.figures.style import BLUE, ORANGE, figure, guide, label
from radiomics_core.scans.result import Measured
from radiomics_core.scans.robustness import Robustness

_PER_ROW = 4


def slices(patients: Sequence[Measured]) -> go.Figure:
    rows = math.ceil(len(patients) / _PER_ROW)
    grid = make_subplots(
        rows,
        _PER_ROW,
        subplot_titles=[label(patient.id) for patient in patients],
        horizontal_spacing=0.01,
        vertical_spacing=0.14 / rows,
        figure=figure([], height=40 + 240 * rows, showlegend=False, hovermode=False),
    )
    for index, patient in enumerate(patients):
        row, column = (position + 1 for position in divmod(index, _PER_ROW))
        pixels = patient.slice.pixels.astype(np.uint8)
        grid.add_heatmap(z=pixels, colorscale="gray", zsmooth="best", showscale=False, row=row, col=column)
        for y, x in (outline.T for outline in patient.slice.outlines):
            grid.add_scatter(x=x, y=y, mode="lines", line={"color": ORANGE, "width": 2}, row=row, col=column)
        grid.update_yaxes(
            autorange="reversed", scaleanchor=f"x{index + 1 if index else ''}", row=row, col=column
        )
    return grid.update_xaxes(visible=False).update_yaxes(visible=False).update_annotations(font_size=13)


def agreement(robustness: Robustness, min_icc: float) -> go.Figure:
    ranked = sorted(
        ((icc, name) for name, icc in robustness.icc.items() if not math.isnan(icc)), reverse=True
    )
    dropped = set(robustness.unstable(min_icc))
    traces = []
    for group, is_dropped, colour in ("Kept", False, BLUE), ("Dropped", True, ORANGE):
        shown = [(rank, *item) for rank, item in enumerate(ranked, 1) if (item[1] in dropped) == is_dropped]
        traces.append(
            go.Scatter(
                x=[rank for rank, _, _ in shown],
                y=[icc for _, icc, _ in shown],
                text=[label(name) for _, _, name in shown],
                name=group,
                mode="markers",
                marker_color=colour,
                hovertemplate="%{text}: %{y:.2f}<extra></extra>",
            )
        )
    threshold = [guide("y", min_icc)] if min_icc else []
    return figure(traces, "Features, most stable first", "ICC", shapes=threshold, showlegend=bool(dropped))
