"""Views as one HTML file that needs no network."""

import json
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from radiomics_core import __version__
from radiomics_core.base.tables import as_text
from radiomics_core.figures.style import CHART_CONFIG
from radiomics_core.views.blocks import Chart, View


def render_html(title: str, views: Sequence[View]) -> str:
    """Private blocks are left out here, so that no caller can forget to."""
    return _TEMPLATES.get_template("page.html").render(
        title=title,
        views=[view.public() for view in views],
        version=__version__,
        plotly_js=get_plotlyjs(),
        chart_config=CHART_CONFIG | {"responsive": True},
    )


def _figure_data(chart: Chart) -> Any:
    return json.loads(chart.draw().to_json())


_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= {"as_text": as_text, "figure_data": _figure_data}
