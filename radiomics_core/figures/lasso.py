"""The LASSO along its path of penalties."""

from typing import Any

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.lasso import SparseModel
from radiomics_core.figures.style import BLUE, GREY, band, colour, faded, figure, guide, label, line


def deviance_curve(model: SparseModel) -> go.Figure:
    x = np.log(model.lambdas)
    spread = band(x, model.deviance - model.deviance_se, model.deviance + model.deviance_se, "One SE", BLUE)
    return _along_path(model, [spread, line(x, model.deviance, "Deviance", BLUE)], "Binomial deviance")


def coefficient_path(model: SparseModel) -> go.Figure:
    x, kept = np.log(model.lambdas), [term.column for term in model.terms]
    traces = [
        line(x, path, column, colour(kept.index(column)) if column in kept else faded(GREY, 0.4))
        | {"hovertext": label(column), "hoverinfo": "text+y"}
        for column, path in sorted(model.path.items(), key=lambda item: item[0] in kept)
    ]
    return _along_path(model, traces, "Coefficient per SD")


def _along_path(model: SparseModel, traces: list[dict[str, Any]], y_title: str) -> go.Figure:
    x = np.log(model.lambdas)
    ticks = np.unique(np.linspace(0, len(x) - 1, 9).astype(int))
    limits = [float(x.min()) - 0.1, float(x.max()) + 0.1]
    counts = {
        "overlaying": "x",
        "side": "top",
        "range": limits,
        "tickvals": x[ticks],
        "ticktext": [str(count) for count in model.non_zero[ticks]],
        "title": {"text": "Non-zero coefficients"},
        "automargin": True,
        "showgrid": False,
        "zeroline": False,
    }
    # Plotly draws an axis only if a trace is on it.
    anchor = {"type": "scatter", "x": limits, "y": [None, None], "xaxis": "x2", "hoverinfo": "skip"}
    chosen = guide("x", float(x[model.chosen_index]), "Chosen")
    return figure(
        [*traces, anchor],
        "log(lambda)",
        y_title,
        xaxis={"range": limits},
        xaxis2=counts,
        shapes=[chosen],
        showlegend=False,
    )
