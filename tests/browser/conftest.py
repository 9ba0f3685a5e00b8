"""`page` is a fresh browser profile on the first page of `server`, which has an empty data folder.

`new_page(url)` opens another profile. Any of them fails the test by asking another host for anything, or by
showing a traceback or the apology for one.
"""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from radiomics_core.server.settings import is_loopback
from radiomics_core.workspace.runner import APOLOGY
from tests.browser.dashboard import PATIENCE_SECONDS, Dashboard, settle

expect.set_options(timeout=PATIENCE_SECONDS * 1000)

WATCH_FOR_FAULTS = """
addEventListener("securitypolicyviolation", (event) => reportFault(`Blocked request to ${event.blockedURI}`));
new MutationObserver(() => {
  for (const box of document.querySelectorAll('[data-testid="stException"], [data-testid="stAlert"]')) {
    if (box.dataset.testid === "stException" || box.textContent.includes("%s")) reportFault(box.textContent);
  }
}).observe(document, { childList: true, subtree: true });
""" % APOLOGY.partition(".")[0]  # noqa: UP031


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def server(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        yield dashboard
    assert "Traceback" not in dashboard.log, dashboard.log


@pytest.fixture
def faults():
    seen = []
    yield seen
    assert not seen


@pytest.fixture
def new_page(browser, faults):
    profiles = []

    def is_outside(url):
        address = urlsplit(url)
        return address.scheme in ("http", "https", "ws", "wss") and not is_loopback(address.hostname)

    def refuse(route):
        faults.append(f"Request to {route.request.url}")
        route.abort()

    def open_page(url=None, **options):
        profile = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | options)
        profiles.append(profile)
        profile.set_default_timeout(PATIENCE_SECONDS * 1000)
        profile.route(is_outside, refuse)
        profile.expose_function("reportFault", lambda text: faults.append(text))
        profile.add_init_script(WATCH_FOR_FAULTS)
        page = profile.new_page()
        if url:
            page.goto(url)
        return page

    yield open_page
    for profile in profiles:
        profile.close()


@pytest.fixture
def page(server, new_page):
    page = new_page(server.url)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    settle(page)
    return page
