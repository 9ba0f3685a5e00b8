"""Worker processes, because MIRP holds the GIL. Each has a pool of its own, so a crash costs one patient."""

import os
import re
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import Any, Self, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from radiomics_core.base.errors import InputError
from radiomics_core.running.progress import checkpoint
from radiomics_core.scans.pairing import Pair
from radiomics_core.scans.result import Measured
from radiomics_core.scans.settings import ExtractionSettings

Value = TypeVar("Value")
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Workers:
    """One process for each thread that calls `run`."""

    def __init__(self) -> None:
        self._pools: dict[int, ProcessPoolExecutor] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in self._pools.values():
            pool.shutdown(kill_workers=True)

    def run(self, function: Callable[..., Value], *arguments: Any) -> Value:
        thread = threading.get_ident()
        if thread not in self._pools:
            self._pools[thread] = ProcessPoolExecutor(
                1, initializer=_end_with, initargs=(os.getpid(),), env=_ONE_THREAD
            )
        try:
            future = self._pools[thread].submit(function, *arguments)
            while not wait([future], timeout=0.1).done:
                checkpoint()
            return future.result()
        except BrokenProcessPool:
            self._pools.pop(thread).shutdown(kill_workers=True)
            raise InputError(
                "The program stopped on this scan. The file may be damaged, or too large for the memory."
            ) from None


def _end_with(parent: int) -> None:
    """A worker whose parent was killed would wait for ever to hand in its result."""

    def watch() -> None:
        while os.name == "nt" or os.getppid() == parent:  # Windows does not update a parent's id
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def measure_in_worker(folder: Path, pair: Pair, settings: ExtractionSettings) -> Measured:
    """Only the worker imports MIRP."""
    from radiomics_core.scans.patient import measure

    try:
        with warnings.catch_warnings(action="ignore"):  # they quote headers
            return measure(folder, pair, settings)
    except InputError:
        raise
    except Exception as error:  # a damaged file raises nearly anything
        # MIRP ends its messages with the file's path and header in brackets.
        reason = re.split(rf"\s*(?:\[|{re.escape(str(folder))})", str(error))[0] or type(error).__name__
        raise InputError(f"The scan could not be processed: {' '.join(reason.split())[:300]}") from None
