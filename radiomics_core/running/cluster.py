"""Runs the tasks of one map on a Dask cluster."""

import secrets
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from radiomics_core import __version__
from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.running.blas import one_blas_thread

try:
    import cloudpickle
    from distributed import Client, Event, KilledWorker, get_worker
except ImportError:
    raise InputError(
        'A cluster needs Dask. In the project\'s folder, run: pip install ".[cluster]"'
    ) from None

_TOPIC = "radiomics-workbench"
CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2
# Each task carries the patients' values, so the scheduler gets only enough to keep the workers busy.
_UNFINISHED_PER_THREAD = 2


class Work(Protocol):
    """One task on a worker. Another thread reads how far it is, and may cancel it."""

    fraction: float
    cancelled: threading.Event

    def __call__(self, item: Any) -> Any: ...


def map_on_cluster(
    address: str,
    make_work: Callable[[], Work],
    items: Sequence[Any],
    reach: Callable[[int, float], None],
    cancelled: threading.Event,
) -> Iterator[Any]:
    """Yield `make_work()(item)` in the order of `items`. `reach` is told a task's index and finished fraction."""
    if cancelled.is_set():
        raise Cancelled
    with _connected(address) as client:
        name = f"{_TOPIC}-{secrets.token_hex(8)}"
        reaching = threading.Lock()

        def hear(event: tuple[float, Any]) -> None:
            _, (sender, index, done) = event
            if sender == name:
                with reaching:
                    reach(index, done)

        # Pickled here, where a failure is seen, and so that Dask neither looks inside nor logs the values.
        pickled = cloudpickle.dumps(make_work)
        calls = (
            _Call(pickled, cloudpickle.dumps(item), name, index, __version__)
            for index, item in enumerate(items)
        )
        client.subscribe_topic(_TOPIC, hear)
        wanted = Event(name, client)
        wanted.set()
        try:
            for index, value in enumerate(_in_order(client, calls, cancelled)):
                with reaching:
                    reach(index, 1.0)
                yield value
        except CancelledError:
            raise InputError(f"The connection to the cluster at {address} was lost.") from None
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


def _in_order(client: Client, calls: Iterator["_Call"], cancelled: threading.Event) -> Iterator[Any]:
    """A failure is raised at once, without waiting for the tasks before it."""
    executor = client.get_executor(pure=False)
    most = _UNFINISHED_PER_THREAD * max(1, sum(client.nthreads().values()))
    unfinished: dict[Future[bytes], int] = {}
    values: dict[int, Any] = {}
    due = 0
    while True:
        if cancelled.is_set():
            raise Cancelled
        if client.status != "running":
            raise CancelledError  # as Dask does for the tasks of a lost connection
        for call in islice(calls, most - len(unfinished)):
            unfinished[executor.submit(call)] = call.index
        if due in values:
            yield values.pop(due)
            due += 1
        elif unfinished:
            for future in wait(unfinished, _POLL_SECONDS, FIRST_COMPLETED).done:
                values[unfinished.pop(future)] = _value(future)
        else:
            return


def _value(future: Future[bytes]) -> Any:
    """Unpickled here: if that failed on Dask's own thread, the future would never end."""
    if isinstance(future.exception(), KilledWorker):
        raise InputError("The cluster's workers keep dying on this run. Give them more memory.")
    if future.exception():
        raise _unusable_workers()
    value, failure = cloudpickle.loads(future.result())
    if failure:
        raise failure
    return value


@dataclass(eq=False, repr=False)  # Dask logs the repr of a task that fails
class _Call:
    """One task on a worker. It reports its progress, and stops once its map is no longer wanted."""

    make_work: bytes
    item: bytes
    name: str
    index: int
    version: str

    def __call__(self) -> bytes:
        """A failure is returned, because Dask would log its message, which can quote a patient's values."""
        try:
            return cloudpickle.dumps((self._run(), None))
        except Exception as failure:
            failure.add_note(f"On the worker:\n{''.join(traceback.format_tb(failure.__traceback__))}")
            return cloudpickle.dumps((None, failure))

    def _run(self) -> Any:
        if self.version != __version__:
            raise _unusable_workers()
        try:
            make_work, item = cloudpickle.loads(self.make_work), cloudpickle.loads(self.item)
        except (ImportError, AttributeError):
            raise _unusable_workers() from None
        worker, work = get_worker(), make_work()

        def keep_in_touch() -> None:
            worker.log_event(_TOPIC, (self.name, self.index, work.fraction))
            if not Event(self.name, worker.client).is_set():
                work.cancelled.set()

        with one_blas_thread(), _repeatedly(keep_in_touch):
            return work(item)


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
