"""How an analysis runs its tasks: in parallel, with progress, partial results and Cancel."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from radiomics_core.errors import Cancelled

Item = TypeVar("Item")
Value = TypeVar("Value")


class Progress:
    """Runs tasks on threads. The command line and the dashboard subclass it to show what happens."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or os.cpu_count() or 1
        self.stage = ""
        self.fraction = 0.0
        self.cancelled = threading.Event()
        self._lock = threading.Lock()

    def map(
        self,
        function: Callable[[Item], Value],
        items: Sequence[Item],
        stage: str,
        share: float = 1.0,
        *,
        local: bool = False,
    ) -> Iterator[Value]:
        """Yield `function(item)` in the order of `items`. They make up `share` of the whole run.

        Unless `local`, the tasks may go to a cluster, so `function` must be picklable.
        """
        self.stage = stage

        def run(item: Item) -> Value:
            task = _Task(self, share / len(items))
            _current_task.set(task)
            checkpoint()
            value = function(item)
            task.reach(1.0)
            return value

        with ThreadPoolExecutor(self.workers) as pool:
            yield from pool.map(run, items)

    def advance(self, share: float) -> None:
        with self._lock:
            self.fraction = min(1.0, self.fraction + share)

    def show(self, partial_result: Callable[[], Any]) -> None:
        """Offer the result so far. It is built only if someone looks, on another thread."""


@dataclass
class _Task:
    progress: Progress
    share: float
    done: float = 0.0

    def reach(self, done: float) -> None:
        if done > self.done:
            self.progress.advance((done - self.done) * self.share)
            self.done = done


_current_task: ContextVar[_Task | None] = ContextVar("current_task", default=None)


def checkpoint(done: float = 0.0) -> None:
    """Call between the short steps of a long task; `done` is its finished fraction, if known."""
    task = _current_task.get()
    if task is None:
        return
    if task.progress.cancelled.is_set():
        raise Cancelled
    task.reach(done)
