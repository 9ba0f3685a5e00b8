"""Chromium, and the time that a page takes to follow a slider."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

_TIME_NEXT_REDRAW = """() => {
  window.redraw = new Promise((resolve) => {
    const send = WebSocket.prototype.send, app = document.querySelector("[data-testid=stApp]");
    let start;
    WebSocket.prototype.send = function (message) {
      start ??= performance.now();
      WebSocket.prototype.send = send;
      send.call(this, message);
    };
    new MutationObserver((_, observer) => {
      if (!start || app.dataset.testScriptState !== "notRunning") return;
      observer.disconnect();
      requestAnimationFrame(() => requestIdleCallback(() => resolve(performance.now() - start)));
    }).observe(app, { attributeFilter: ["data-test-script-state"] });
  });
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def redraw_seconds(page: Page, slider: str, key: str) -> float:
    page.wait_for_timeout(300)
    page.evaluate(_TIME_NEXT_REDRAW)
    page.get_by_role("slider", name=slider).press(key)
    return page.evaluate("window.redraw") / 1000
