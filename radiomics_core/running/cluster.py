"""Runs the tasks of one map on a Dask cluster, through joblib."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed

from radiomics_core import __version__
from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.running.blas import one_blas_thread
from radiomics_core.running.progress import Progress, Task

try:
    import cloudpickle
    from distributed import Client, Event, KilledWorker, get_worker
    from joblib._dask import DaskDistributedBackend
except ImportError:
    raise InputError(
        'A cluster needs Dask. In the project\'s folder, run: pip install ".[cluster]"'
    ) from None

_TOPIC = "radiomics-workbench"
CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2


def map_on_cluster(
    address: str, function: Callable[[Any], Any], items: Sequence[Any], tasks: list[Task]
) -> Iterator[Any]:
    progress = tasks[0].progress
    if progress.cancelled.is_set():
        raise Cancelled
    with progress.resting(), _connected(address) as client:
        name = f"{_TOPIC}-{secrets.token_hex(8)}"
        backend = _Backend(client)
        reaching = threading.Lock()
        lost = InputError(f"The connection to the cluster at {address} was lost.")

        def reach(index: int, done: float) -> None:
            with reaching:
                tasks[index].reach(done)

        def hear(event: tuple[float, Any]) -> None:
            _, (sender, index, done) = event
            if sender == name:
                reach(index, done)

        def watch() -> None:
            if progress.cancelled.is_set():
                backend.fail(Cancelled())
            elif client.status != "running":
                backend.fail(lost)

        client.subscribe_topic(_TOPIC, hear)
        wanted = Event(name, client)
        wanted.set()
        # Pickled here, where a failure is seen. And joblib would scatter them if they were arguments,
        # so that they would be lost with the worker that held them.
        pickled = cloudpickle.dumps(function)
        calls = (
            delayed(_Call(pickled, cloudpickle.dumps(item), name, index))()
            for index, item in enumerate(items)
        )
        try:
            with _repeatedly(watch):
                values = Parallel(-1, backend=backend, batch_size=1, return_as="generator")(calls)
                for index, value in enumerate(values):
                    reach(index, 1.0)
                    yield value
        except CancelledError:
            raise lost from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    wanted.clear()


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, and that it runs."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The cluster at {address} has no workers. Start one with: dask worker {address}"
            ) from None
        yield client


class _Backend(DaskDistributedBackend):
    """joblib's own waits for ever for a task that Dask itself gives up on, and cannot be told to stop."""

    def __init__(self, client: Client) -> None:
        super().__init__(client=client)
        self._unanswered: set[Callable[[Any], None]] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        # With one, joblib would run the tasks here instead.
        return max(2, super().effective_n_jobs(n_jobs))

    def submit(self, func: Any, callback: Any = None) -> Any:
        def settled(future: Any) -> None:
            if future.exception() is None:
                self._unanswered.discard(callback)
            elif isinstance(future.exception(), KilledWorker):
                self.fail(InputError("The cluster's workers keep dying on this run. Give them more memory."))
            else:
                self.fail(_unusable_workers())

        self._unanswered.add(callback)
        future = super().submit(func, callback)
        future.add_done_callback(settled)
        return future

    def fail(self, error: Exception) -> None:
        with suppress(KeyError):
            self._unanswered.pop()(error)


@dataclass(eq=False, repr=False)  # Dask logs the repr of a task that fails
class _Call:
    """One task on a worker. It reports its progress, and stops once its map is no longer wanted."""

    function: bytes
    item: bytes
    name: str
    index: int
    version: str = __version__

    def __call__(self) -> Any:
        if self.version != __version__:
            raise _unusable_workers()
        try:
            function, item = cloudpickle.loads(self.function), cloudpickle.loads(self.item)
        except (ImportError, AttributeError):
            raise _unusable_workers() from None
        worker, progress = get_worker(), Progress(1)

        def keep_in_touch() -> None:
            worker.log_event(_TOPIC, (self.name, self.index, progress.fraction))
            if not Event(self.name, worker.client).is_set():
                progress.cancelled.set()

        with one_blas_thread(), _repeatedly(keep_in_touch):
            return Task(progress, 1.0).run(function, item)


def _unusable_workers() -> InputError:
    return InputError(
        "The cluster could not run this. Install the same Radiomics Workbench on every worker as here."
    )


@contextmanager
def _repeatedly(action: Callable[[], None]) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(_POLL_SECONDS):
            action()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
