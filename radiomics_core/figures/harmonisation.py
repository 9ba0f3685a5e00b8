"""Features by scanner, before and after harmonisation."""

from textwrap import wrap

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.figures.style import colour, figure, label

_BOX_PARTS = ["lowerfence", "q1", "median", "q3", "upperfence"]


def boxplots(result: HarmoniseResult, feature: str, methods: list[str]) -> go.Figure:
    """A group of boxes per method. Drawn from percentiles, so that the chart holds no patient's value."""
    index, shown = result.features.index(feature), [result.evidence[method] for method in methods]
    traces = []
    for scanner in result.all_scanners:
        boxes = {
            place: evidence.boxes[evidence.scanners.index(scanner), :, index]
            for place, evidence in enumerate(shown)
            if scanner in evidence.scanners
        }
        if boxes := {place: box for place, box in boxes.items() if not np.isnan(box).any()}:
            parts = dict(zip(_BOX_PARTS, np.transpose(list(boxes.values())).tolist(), strict=True))
            traces.append({"type": "box", "x": list(boxes)} | parts | _scanner_style(result, scanner))
    names = ["<br>".join(map(label, wrap(evidence.label, 15, break_on_hyphens=False))) for evidence in shown]
    axis = {"tickvals": list(range(len(shown))), "ticktext": names, "range": [-0.5, len(shown) - 0.5]}
    return figure(traces, "", "", 380, boxmode="group", xaxis=axis)


def components(result: HarmoniseResult, method: str) -> go.Figure:
    evidence = result.evidence[method]
    traces = []
    for code, scanner in enumerate(evidence.scanners):
        first, second = evidence.components[evidence.scanner == code].T
        points = {
            "type": "scatter",
            "mode": "markers",
            "x": first,
            "y": second,
            "opacity": 0.7,
            "hoverinfo": "name",
        }
        traces.append(points | _scanner_style(result, scanner))
    return figure(traces, "First principal component", "Second component")


def _scanner_style(result: HarmoniseResult, scanner: str) -> dict[str, object]:
    name = label(scanner)
    return {
        "name": name,
        "legendgroup": name,
        "marker": {"color": colour(result.all_scanners.index(scanner))},
    }
