"""Redrawing after a threshold moves, against a bare Streamlit page that only shows the same, ready-made charts.

A redraw lasts from the browser's message to the server until the last answer has come and the browser is idle.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page

from benchmarks.browsing import chromium, redraw_seconds
from benchmarks.common import demo_250_by_100, duration, print_table
from radiomics_core import api
from radiomics_core.analyses.settings import SelectSettings
from radiomics_core.catalogue.warm_up import warm_up
from radiomics_core.views.blocks import Chart
from tests.browser.dashboard import Dashboard, settle

MOVES = 7


class Threshold(NamedTuple):
    path: str
    label: str
    setting: str
    start: float
    folded: bool = False


THRESHOLDS = {
    "harmonise": Threshold(
        "harmonisation", "False discovery rate", "false_discovery_rate", 0.05, folded=True
    ),
    "clearance": Threshold("clearance", "Lowest correlation", "min_correlation", 0.2),
    "screen": Threshold("selection?selection=Univariable+screen", "Lowest median AUC", "min_auc", 0.6),
}
BARE_PAGE = """
import json, pathlib, streamlit as st
st.set_page_config(layout="wide")
charts = st.cache_resource(lambda name: json.loads(pathlib.Path(name + ".json").read_text()))(st.query_params["name"])
for index, chart in enumerate(charts[st.slider("Threshold", 0, len(charts) - 1)]):
    st.plotly_chart(chart, key=str(index))
"""
BARE_SERVER = [sys.executable, "-m", "streamlit", "run", "bare.py", "--server.address=127.0.0.1"]
BARE_SERVER += ["--server.headless=true", "--browser.gatherUsageStats=false"]


def write_bare_page(folder: Path) -> None:
    folder.mkdir()
    (folder / "bare.py").write_text(BARE_PAGE)
    cohort = demo_250_by_100()
    for name, threshold in THRESHOLDS.items():
        results = (
            getattr(api, name)(cohort, **{threshold.setting: threshold.start + step / 100})
            for step in range(MOVES + 1)
        )
        charts = [
            [json.loads(b.draw().to_json()) for b in api.view_of(r).blocks if isinstance(b, Chart)]
            for r in results
        ]
        (folder / f"{name}.json").write_text(json.dumps(charts))


def typical_redraw(page: Page, url: str, label: str, key: str = "ArrowRight", folded: bool = False) -> float:
    page.goto(url)
    page.locator(".js-plotly-plot").first.wait_for()
    if folded:
        page.get_by_text("More settings").click()
    settle(page)
    return median(redraw_seconds(page, label, key) for _ in range(MOVES))


def rows(page: Page, ours: Dashboard, bare: Dashboard) -> Iterator[list[str]]:
    plain = {name: typical_redraw(page, f"{bare.url}/?name={name}", "Threshold") for name in THRESHOLDS}
    idle = {
        name: typical_redraw(page, f"{ours.url}/{t.path}", t.label, folded=t.folded)
        for name, t in THRESHOLDS.items()
    }
    page.goto(f"{ours.url}/selection")
    page.get_by_role("button", name="Run the selection").click()
    page.get_by_role("button", name="Cancel").wait_for()
    for name, threshold in THRESHOLDS.items():
        busy = typical_redraw(
            page, f"{ours.url}/{threshold.path}", threshold.label, "ArrowLeft", threshold.folded
        )
        plain_busy = typical_redraw(page, f"{bare.url}/?name={name}", "Threshold")
        pairs = (plain[name], idle[name]), (plain_busy, busy)
        yield [threshold.label, *(f"{duration(b)} against {duration(a)} ({b / a:.1f}x)" for a, b in pairs)]
    page.goto(f"{ours.url}/selection")
    page.get_by_role("button", name="Cancel").wait_for()  # the search was still going


if __name__ == "__main__":
    warm_up()
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        write_bare_page(Path(folder, "bare"))
        bare = Dashboard(Path(folder, "bare"), command=BARE_SERVER, port_option="--server.port")
        with Dashboard(Path(folder, "ours")) as ours, bare:
            long_search = SelectSettings(chance_band="always", shuffles=40)
            ours.workspace().remember(ours.open_cohort(demo_250_by_100()), "select", long_search)
            page = browser.new_page(viewport={"width": 1366, "height": 900})
            print_table(
                ["Threshold", "Ours against the bare page", "Both while a search runs"],
                rows(page, ours, bare),
            )
