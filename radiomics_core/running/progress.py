"""How an analysis runs its tasks: in parallel, with progress, partial results and Cancel."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar

from radiomics_core.base.errors import Cancelled

Item = TypeVar("Item")
Value = TypeVar("Value")

# Enough to keep the workers busy behind one slow task, without piling up results.
TASKS_AHEAD_PER_WORKER = 4


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Turns:
    """Lets runs share the cores. The calling thread computes only between `take` and `give_back`.

    A run that has the machine to itself never waits.
    """

    def take(self) -> None:
        pass

    def give_back(self) -> None:
        pass

    def offer(self) -> None:
        """Let someone else go first, if it is their turn."""


class Progress:
    """Runs tasks on threads, or on the Dask cluster at `scheduler`. Subclass it to show what happens."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        self.workers = workers or available_cores()
        self.scheduler = scheduler
        self.stage = ""
        self.fraction = 0.0
        self.cancelled = threading.Event()
        self.turns = Turns()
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
        failures: list[BaseException] = []
        tasks = [Task(self, share / len(items), failures) for _ in range(len(items))]
        caller = _current_task.get()
        # A task that waited for others in its own pool could wait for ever.
        nested = caller is not None and caller.share > 0
        if self.scheduler and tasks and not local:
            yield from self._map_on_cluster(self.scheduler, function, items, tasks)
        elif nested or min(self.workers, len(tasks)) <= 1:
            for task, item in zip(tasks, items, strict=True):
                yield task.run(function, item)
        else:
            yield from self._map_on_threads(function, items, tasks)

    def run(self, work: Callable[["Progress"], Value]) -> Value:
        """Do a whole run, so that its own steps between tasks also take turns and heed Cancel."""
        return self._in_turn(Task(self, 0.0), work, self)

    def advance(self, share: float) -> None:
        with self._lock:
            self.fraction = min(1.0, self.fraction + share)

    def show(self, partial_result: Callable[[], Any]) -> None:
        """Offer the result so far. It is built only if someone looks, on another thread."""

    @contextmanager
    def resting(self) -> Iterator[None]:
        """The run's own thread needs no core while it waits for its tasks."""
        self.turns.give_back()
        try:
            yield
        finally:
            self.turns.take()

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.workers)

    def _in_turn(self, task: "Task", function: Callable[[Any], Value], item: Any) -> Value:
        self.turns.take()
        try:
            return task.run(function, item)
        finally:
            self.turns.give_back()

    def _map_on_cluster(
        self, address: str, function: Callable[[Item], Value], items: Sequence[Item], tasks: list["Task"]
    ) -> Iterator[Value]:
        from radiomics_core.running.cluster import map_on_cluster

        def reach(index: int, done: float) -> None:
            tasks[index].reach(done)

        with self.resting():
            yield from map_on_cluster(address, partial(_OnWorker, function), items, reach, self.cancelled)

    def _map_on_threads(
        self, function: Callable[[Item], Value], items: Sequence[Item], tasks: list["Task"]
    ) -> Iterator[Value]:
        failures = tasks[0].failures
        submitted = (
            self._pool.submit(self._in_turn, task, function, item)
            for task, item in zip(tasks, items, strict=True)
        )
        ahead: deque[Future[Value]] = deque()
        try:
            ahead.extend(islice(submitted, TASKS_AHEAD_PER_WORKER * self.workers))
            while ahead:
                if not ahead[0].done():
                    with self.resting():
                        ahead[0].exception()
                if failures:
                    raise failures[0]
                ahead.extend(islice(submitted, 1))
                yield ahead.popleft().result()
        finally:
            if ahead:
                failures.append(Cancelled())
                with self.resting():
                    wait([future for future in ahead if not future.cancel()])


class _OnWorker(Progress):
    """On a cluster's worker, one task is the whole run."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        super().__init__(1)
        self._function = function

    def __call__(self, item: Any) -> Any:
        return Task(self, 1.0).run(self._function, item)


@dataclass
class Task:
    """The tasks of one map share `failures`, so that the first failure stops them all."""

    progress: Progress
    share: float
    failures: list[BaseException] = field(default_factory=list)
    done: float = 0.0

    def run(self, function: Callable[[Any], Value], item: Any) -> Value:
        outer = _current_task.set(self)
        try:
            checkpoint()
            value = function(item)
        except BaseException as failure:
            self.failures.append(failure)
            raise
        finally:
            _current_task.reset(outer)
        self.reach(1.0)
        return value

    def reach(self, done: float) -> None:
        if done > self.done:
            self.progress.advance((done - self.done) * self.share)
            self.done = done


_current_task: ContextVar[Task | None] = ContextVar("current_task", default=None)


def checkpoint(done: float = 0.0) -> None:
    """Call between the short steps of a long task; `done` is its finished fraction, if known."""
    task = _current_task.get()
    if task is None:
        return
    task.reach(done)
    task.progress.turns.offer()
    if task.failures or task.progress.cancelled.is_set():
        raise Cancelled
