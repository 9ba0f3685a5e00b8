"""ROC curves and AUC distributions."""

from collections.abc import Sequence

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.compare_result import CompareResult
from radiomics_core.base.arrays import Floats
from radiomics_core.evaluation.performance import ROC_GRID
from radiomics_core.figures.style import GREY, colour, faded, figure, guide, line
from radiomics_core.models import MODELS
from radiomics_core.pipeline.recipe import PREDICTORS


def model_colour(model: str) -> str:
    return colour(list(MODELS.labels).index(model))


def roc_curves(curves: Sequence[tuple[str, Floats, str, str]]) -> go.Figure:
    """Each curve is its name, its sensitivities at ROC_GRID, its colour and its dash."""
    traces = [line([0, 1], [0, 1], "Chance", faded(GREY, 0.5), "dot", showlegend=False, hoverinfo="skip")]
    traces += [line(np.r_[0, ROC_GRID], np.r_[0, roc], name, hue, dash) for name, roc, hue, dash in curves]
    return figure(
        traces, "1 - specificity", "Sensitivity", 420, xaxis={"range": [0, 1.01]}, yaxis={"range": [0, 1.01]}
    )


def auc_distributions(result: CompareResult) -> go.Figure:
    traces = []
    for model in dict.fromkeys(result.settings.models):
        own = [row for row in result.contenders if row.model == model and row.predictors != "scanner"]
        if own:
            traces.append(
                {
                    "type": "box",
                    "x": np.repeat([PREDICTORS[row.predictors] for row in own], result.splits_done),
                    "y": np.concatenate([row.performance.validation[row.headline_metric] for row in own]),
                    "name": MODELS.labels[model],
                    "marker": {"color": model_colour(model), "size": 3},
                    "line": {"width": 1.5},
                }
            )
    return figure(
        traces,
        "",
        f"Held-out {result.measure}",
        380,
        boxmode="group",
        showlegend=True,
        shapes=[guide("y", 0.5)],
    )
