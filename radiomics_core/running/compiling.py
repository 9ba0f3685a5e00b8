"""Notices that kernels are being compiled, so that the wait can be explained."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

COMPILING = (
    "Compiling the fast routines. This happens once after installing; until it is done, results are slower."
)


@contextmanager
def when_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Calls `announce` at most once. Numba sends this event only for a kernel that is not in its cache."""
    from numba.core import event

    once = cache(announce)

    class Notice(event.Listener):
        def on_start(self, _: event.Event) -> None:
            once()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
