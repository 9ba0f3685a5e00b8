"""A real server on loopback, and what browser tests often do with it."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = [sys.executable, "-c", "from radiomics_core.cli import main; main()"]
# Long enough for a first start, which compiles.
PATIENCE_SECONDS = 180


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Dashboard:
    def __init__(self, folder, *options, command=LAUNCHER, port_option="--port", environment=None):
        self.folder, self.home, self.port = Path(folder), Path(folder) / "home", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, port_option, str(self.port), *options]
        self._environment = os.environ | {"RADIOMICS_WORKBENCH_HOME": str(self.home)} | (environment or {})
        self.folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                build_opener(ProxyHandler({})).open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def workspace(self, owner="local"):
        return Workspace(Store(self.home), owner)

    def open_cohort(self, cohort):
        """As if it had been uploaded; pages that are loaded from now on have it open."""
        space = self.workspace()
        cohort_id = space.save_cohort(cohort)
        space.mark_opened(cohort_id)
        return cohort_id


def settle(page):
    """Wait until the page's script has finished."""
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settle(page)


def button(scope, name):
    return scope.get_by_role("button", name=name).filter(visible=True).first


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value


def pick(page, combobox, option, exact=False):
    """A list closes when the page scrolls, and a click may scroll, so it is opened again if need be."""
    for attempts_left in reversed(range(5)):
        combobox.scroll_into_view_if_needed()
        page.wait_for_timeout(300)
        combobox.click()
        combobox.fill(option)
        try:
            page.get_by_role("option", name=option, exact=exact).first.click(timeout=5000)
            return
        except PlaywrightTimeout:
            if not attempts_left:
                raise
            combobox.blur()
