"""Several tabs on a server that has only just started."""

import sys

import pytest
from playwright.sync_api import expect

from radiomics_core.reading.demo import radiomic_demo
from tests.browser.dashboard import LAUNCHER, Dashboard, settle

pytestmark = pytest.mark.browser

# Prints which thread imports each of our modules, and each heavy library.
WATCH_IMPORTS = """
import sys, threading
class Watch:
    def find_spec(self, name, *_):
        if name.startswith(("radiomics_core.", "pages.")) or name in ("numba", "pandas", "scipy", "sklearn"):
            if threading.current_thread() is not threading.main_thread():
                sys.stdout.write(f"imported {threading.get_native_id()} {name}\\n")
                sys.stdout.flush()
sys.meta_path.insert(0, Watch())
"""


@pytest.mark.parametrize("first", ["", "harmonisation"])
def test_one_thread_does_all_the_importing(tmp_path, new_page, first):
    server = Dashboard(tmp_path, command=[sys.executable, "-c", WATCH_IMPORTS + LAUNCHER[-1]])
    server.open_cohort(radiomic_demo())
    tabs = {address: new_page() for address in (first, "comparison", "validation")}
    with server:
        for address, tab in tabs.items():
            tab.goto(f"{server.url}/{address}", wait_until="commit")
        for tab in tabs.values():
            expect(tab.get_by_role("heading", level=1)).to_be_visible()
            settle(tab)
    imports = [line.split()[1:] for line in server.log.splitlines() if line.startswith("imported")]
    assert "numba" in {name for _, name in imports}
    assert len({thread for thread, _ in imports}) == 1
    assert "Traceback" not in server.log, server.log
