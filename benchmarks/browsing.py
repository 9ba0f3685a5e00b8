"""Chromium, and the time that a page takes to follow a slider."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

_TIME_NEXT_REDRAW = """() => {
  window.redraw = new Promise((resolve, reject) => {
    setTimeout(() => reject("no redraw"), 20000);
    const send = WebSocket.prototype.send, app = document.querySelector("[data-testid=stApp]");
    WebSocket.prototype.send = function (message) {
      const start = performance.now();
      let end, latest = 0;
      WebSocket.prototype.send = send;
      send.call(this, message);
      const heard = () => {
        const own = ++latest;
        const settled = () => {
          if (own !== latest) return;
          end = performance.now();
          setTimeout(() => own === latest && app.dataset.testScriptState === "notRunning" && finish(), 400);
        };
        requestAnimationFrame(() => requestIdleCallback(settled, { timeout: 2000 }));
      };
      const finish = () => (this.removeEventListener("message", heard), resolve(end - start));
      this.addEventListener("message", heard);
    };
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
