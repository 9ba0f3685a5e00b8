"""Each feature through the Python API, the command line and the page, on real tables."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browsing import chromium
from benchmarks.common import COMMAND, DATA, duration, print_table, timed
from radiomics_core import api
from radiomics_core.analyses.settings import SelectSettings
from radiomics_core.catalogue.warm_up import warm_up
from tests.browser.dashboard import Dashboard, go_to, settle

TABLES = {
    "91 x 242": DATA / "benchmark/Ramella2018.csv.gz",
    "245 x 1,015": DATA / "benchmark/WORC-GIST.csv.gz",
}
# The published 100 generations would take most of this benchmark's time.
SETTINGS = {"select": {"generations": 10}}
# The page, and the button that starts it.
FEATURES = {
    "harmonise": ("Harmonisation", None),
    "clearance": ("Clearance", None),
    "select": ("Feature selection", "Run the selection"),
    "lasso": ("LASSO", "Fit the LASSO"),
    "compare": ("Model comparison", "Compare the models"),
    "fit": ("Validation", "Fit the model"),
}


def rows(browser: Browser, folder: Path, size: str, file: Path) -> Iterator[list[str]]:
    cohort = api.load(file)
    with Dashboard(folder) as server:
        server.workspace().remember(
            server.open_cohort(cohort), "select", SelectSettings(**SETTINGS["select"])
        )
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(900_000)
        page.goto(server.url)
        settle(page)
        for name, (title, button) in FEATURES.items():
            in_python, _ = timed(partial(getattr(api, name), cohort, **SETTINGS.get(name, {})))
            arguments = [
                COMMAND,
                name,
                file,
                "--json",
                *(["--out", folder / "model.json"] if name == "fit" else []),
            ]
            arguments += [f"--{option}={value}" for option, value in SETTINGS.get(name, {}).items()]
            as_command, _ = timed(partial(subprocess.run, arguments, capture_output=True, check=True))
            go_to(page, title if button else "My work")
            start = time.perf_counter()
            control = (
                page.get_by_role("button", name=button)
                if button
                else page.get_by_role("link", name=title).first
            )
            control.click()
            page.locator(".js-plotly-plot").first.wait_for()
            first_chart = time.perf_counter() - start
            page.get_by_role("button", name="Share").wait_for()
            seconds = in_python, as_command, time.perf_counter() - start, first_chart
            yield [size, f"`{name}`", *map(duration, seconds)]
        page.close()


if __name__ == "__main__":
    warm_up()
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        every = (
            row for size, file in TABLES.items() for row in rows(browser, Path(folder, file.stem), size, file)
        )
        print_table(["Table", "Feature", "Python", "Command line", "Page", "Page's first chart"], every)
