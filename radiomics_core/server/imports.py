"""Heavy libraries load late, and so on whichever threads first need them: pages, runs or the warm-up."""

import threading
from importlib import import_module
from typing import Any


def import_one_at_a_time() -> None:
    """Python locks each module by itself. Two threads that enter one package at different modules then
    deadlock, and Python resolves that by handing one of them a half-made module, which breaks Numba for good.
    """
    machinery: Any = import_module("importlib._bootstrap")
    find_and_load, lock = machinery._find_and_load, threading.RLock()

    def find_and_load_alone(name: str, importer: Any) -> Any:
        with lock:
            return find_and_load(name, importer)

    machinery._find_and_load = find_and_load_alone
