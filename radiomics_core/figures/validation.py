"""A model's risks against what happened."""

from collections.abc import Sequence

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.validated import Validated
from radiomics_core.evaluation.baseline import Characteristic
from radiomics_core.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    colour,
    figure,
    guide,
    label,
    line,
    percentile_box,
)
from radiomics_core.targets.binary.appraisal import RISK_BINS
from radiomics_core.targets.binary.calibration import THRESHOLDS

_PERCENT = {"tickformat": ".0%", "range": [0, 1]}


def calibration_curves(models: Sequence[Validated]) -> go.Figure:
    traces = [line([0, 1], [0, 1], "Ideal", GREY, "dot")]
    for index, model in enumerate(models):
        calibration = model.headline.calibration
        predicted, observed = calibration.groups
        traces.append(line(calibration.curve[0], calibration.curve[1], model.name, colour(index)))
        points = {"type": "scatter", "mode": "markers", "x": predicted, "y": observed, "showlegend": False}
        traces.append(points | {"name": label(model.name), "marker": {"color": colour(index)}})
    return figure(
        traces, "Predicted risk", "Observed share with the event", 420, xaxis=_PERCENT, yaxis=_PERCENT
    )


def decision_curves(models: Sequence[Validated]) -> go.Figure:
    rate = models[0].headline.events / models[0].headline.rows
    traces = [
        line(THRESHOLDS, rate - (1 - rate) * THRESHOLDS / (1 - THRESHOLDS), "Treat all", GREY),
        line([0, 1], [0, 0], "Treat none", GREY, "dot"),
        *(
            line(THRESHOLDS, model.headline.net_benefit, model.name, colour(i))
            for i, model in enumerate(models)
        ),
    ]
    y_axis = {"range": [-0.2 * rate, 1.1 * rate]}
    return figure(traces, "Risk at which one would act", "Net benefit", 380, xaxis=_PERCENT, yaxis=y_axis)


def risk_histogram(model: Validated) -> go.Figure:
    centres = (RISK_BINS[:-1] + RISK_BINS[1:]) / 2
    traces = [
        {"type": "bar", "x": centres, "y": counts, "name": name, "marker": {"color": hue}}
        for counts, name, hue in zip(
            model.headline.risk_counts, ["No event", "Event"], [BLUE, ORANGE], strict=True
        )
    ]
    shapes = [] if model.cutoff is None else [guide("x", model.cutoff, "Cut-off")]
    return figure(traces, "Predicted risk", "Patients", 380, xaxis=_PERCENT, barmode="stack", shapes=shapes)


def shift_boxes(characteristics: Sequence[Characteristic]) -> go.Figure:
    """Each variable on the scale of its development 5th to 95th percentile, so that they share an axis."""
    traces = []
    for index, variable in enumerate(characteristics):
        boxes = np.array(variable.boxes)
        scaled = (boxes - boxes[0, 0]) / (boxes[0, -1] - boxes[0, 0] or 1)
        for box, name, hue in zip(scaled, ["Development", "Validation"], [BLUE, ORANGE], strict=True):
            style = {"name": name, "offsetgroup": name, "marker": {"color": hue}, "showlegend": index == 0}
            traces.append(percentile_box(box) | style | {"x": [label(variable.name)]})
    return figure(traces, "", "Rescaled value", 400, boxmode="group", xaxis={"type": "category"})
