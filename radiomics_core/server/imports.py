"""Heavy libraries load late, and so on whichever threads first need them: pages, runs or the warm-up."""

import threading
from importlib import import_module
from typing import Any


def import_one_at_a_time() -> None:
    """Python locks each module by itself, so a thread can enter a package that another has only half imported.

    That breaks Numba until the process ends.
    """
    machinery: Any = import_module("importlib._bootstrap")
    find_and_load, lock = machinery._find_and_load, threading.RLock()

    def find_and_load_alone(name: str, importer: Any) -> Any:
        with lock:
            return find_and_load(name, importer)

    machinery._find_and_load = find_and_load_alone
