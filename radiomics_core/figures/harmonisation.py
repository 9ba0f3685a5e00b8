"""Features by scanner, before and after harmonisation."""

import numpy as np
from plotly import graph_objects as go

from radiomics_core.analyses.harmonise import HarmoniseResult
from radiomics_core.figures.style import colour, figure, label, percentile_box

_GAP = 0.07


def boxplots(result: HarmoniseResult, feature: str, methods: list[str]) -> go.Figure:
    """Drawn from percentiles, so that the chart holds no patient's value."""
    traces, axes = [], {}
    index, width = result.features.index(feature), (1 + _GAP) / len(methods)
    for panel, method in enumerate(methods):
        evidence, suffix = result.evidence[method], str(panel + 1) if panel else ""
        for scanner, box in zip(evidence.scanners, evidence.boxes[:, :, index], strict=True):
            if np.isnan(box).any():
                continue
            place = {
                "x": [label(scanner)],
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "showlegend": panel == 0,
            }
            traces.append(percentile_box(box) | _scanner_style(result, scanner) | place)
        axes[f"xaxis{suffix}"] = {
            "domain": [panel * width, min(1, (panel + 1) * width - _GAP)],
            "anchor": f"y{suffix}",
            "type": "category",
            "showticklabels": False,
            "title": {"text": label(evidence.label).replace(" (", "<br>(")},
        }
        axes[f"yaxis{suffix}"] = {"anchor": f"x{suffix}", "automargin": True, "zeroline": False}
    return figure(traces, "", "", 380, **axes)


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
