"""Ten users at once on loopback: is the queue fair, and does a slider stay quick?

    python -m benchmarks.users

Each user is a WebSocket client that does what a browser tab does, polling included. Times are from the
slider's message to the last message of the redraw, so they leave out the browser's painting.
"""

import asyncio
import statistics
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from radiomics_core.catalogue import ANALYSES
from radiomics_core.catalogue.warm_up import warm_up
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.reading.demo import radiomic_demo
from radiomics_core.server.access import KeyAccess
from radiomics_core.workspace.workspace import Workspace
from tests.browser.dashboard import Dashboard

USERS = 10
GREEDY_RUNS = 3
SLIDER_MOVES = 20
LONG_RUN = ANALYSES["compare"].settings(splits=2000)
FAIRNESS_SECONDS = 30
LONGEST_SILENCE_SECONDS = 40
MOST_SECONDS = 480


class Tab:
    def __init__(self, socket: Any, page: str) -> None:
        self._socket, self._page = socket, {"page_name": page}
        self.elements: list[Any] = []
        self._polled: Any = None

    async def redraw(self, widget: dict[str, Any] | None = None, fragment: str = "") -> float:
        request = BackMsg(rerun_script={**self._page, "fragment_id": fragment})
        if widget:
            request.rerun_script.widget_states.widgets.add(**widget)
        start, self.elements = perf_counter(), []
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(
                await asyncio.wait_for(self._socket.recv(), LONGEST_SILENCE_SECONDS)
            )
            kind = message.WhichOneof("type")
            if kind == "delta":
                self.elements.append(message.delta.new_element)
            elif kind == "navigation":
                self._page["page_script_hash"] = message.navigation.page_script_hash
            elif kind == "auto_rerun":
                self._polled = message.auto_rerun  # the run's own is the last on its page
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return perf_counter() - start

    def find(self, kind: str, label: str = "") -> Any:
        found = [getattr(element, kind) for element in self.elements if element.HasField(kind)]
        return next((one for one in reversed(found) if not label or one.label == label), None)

    async def click(self, label: str) -> None:
        if button := self.find("button", label):
            await self.redraw({"id": button.id, "trigger_value": True})

    async def watch(self, until: asyncio.Event) -> None:
        while not until.is_set():
            await asyncio.sleep(self._polled.interval)
            await self.redraw(fragment=self._polled.fragment_id)

    async def percent_done(self) -> int:
        await self.redraw()
        bar = self.find("progress")
        return bar.value if bar else 100


class User:
    def __init__(self, server: Dashboard) -> None:
        access = KeyAccess(server.home)
        answer = httpx.post(f"{server.url}/sign-in", data={"key": access.path.read_text()}, trust_env=False)
        user = access.user(dict(answer.cookies))
        assert user
        self._space = Workspace(server.workspace().store, user.owner, user.seat)
        self._cookie = answer.headers["set-cookie"].partition(";")[0]
        self._address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self._tabs = 0

    async def open_tab(self, page: str) -> Tab:
        """On a copy of the cohort of its own, so that no two tabs attach to one run."""
        self._tabs += 1
        source = SourceFile("demo.csv", f"{self._space.seat} {self._tabs}".encode())
        cohort_id = self._space.save_cohort(radiomic_demo(), [source])
        self._space.mark_opened(cohort_id)
        self._space.remember(cohort_id, "compare", LONG_RUN)
        options: dict[str, Any] = {"proxy": None, "max_size": None, "ping_interval": None}
        tab = Tab(await connect(self._address, additional_headers={"Cookie": self._cookie}, **options), page)
        await tab.redraw()
        return tab


async def time_slider(tab: Tab, situation: str) -> None:
    slider, seconds = tab.find("slider", "Lowest correlation"), []
    for move in range(SLIDER_MOVES):
        value = round(0.1 + move / 100, 2)
        seconds.append(await tab.redraw({"id": slider.id, "double_array_value": {"data": [value]}}))
        assert tab.find("plotly_chart"), "The page drew no chart"
        await asyncio.sleep(0.2)
    print(
        f"Slider, {situation}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s",
        flush=True,
    )


async def start_run(tab: Tab) -> None:
    await tab.click("Compare the models")
    await tab.click("Start the full run")
    assert tab.find("progress"), "The run did not start"


async def measure(server: Dashboard) -> None:
    sliding, greedy, *others = (User(server) for _ in range(USERS))
    slider_tab = await sliding.open_tab("clearance")
    tabs = [await user.open_tab("comparison") for user in [greedy] * GREEDY_RUNS + others]
    await time_slider(slider_tab, "server idle")

    for running, situation in (tabs[:1], "one user's long run"), (tabs, f"{USERS - 1} users' long runs"):
        await asyncio.gather(*(start_run(tab) for tab in running if not tab.find("progress")))
        stop = asyncio.Event()
        watching = asyncio.gather(*(tab.watch(stop) for tab in running))
        await time_slider(slider_tab, situation)
        stop.set()
        await watching

    before = await asyncio.gather(*(tab.percent_done() for tab in tabs))
    await asyncio.sleep(FAIRNESS_SECONDS)
    after = await asyncio.gather(*(tab.percent_done() for tab in tabs))
    gained = [end - start for start, end in zip(before, after, strict=True)]
    shares = [sum(gained[:GREEDY_RUNS]), *gained[GREEDY_RUNS:]]
    print(
        f"Per cent of one run done in {FAIRNESS_SECONDS} s, by user (the first has {GREEDY_RUNS} runs): {shares}"
    )
    if any(shares):
        index = sum(shares) ** 2 / len(shares) / sum(share**2 for share in shares)
        print(f"Jain's fairness index (1 is equal shares): {index:.3f}")


def main() -> None:
    warm_up()  # so that the server finds its kernels compiled
    with tempfile.TemporaryDirectory() as folder, Dashboard(Path(folder), "--access", "key") as server:
        asyncio.run(asyncio.wait_for(measure(server), MOST_SECONDS))


if __name__ == "__main__":
    main()
