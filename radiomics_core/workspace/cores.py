"""Shares the cores between users: whoever has had the least time goes next."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from time import monotonic

from radiomics_core.running.progress import Turns

TURN_SECONDS = 0.05
# How far ahead of the others a user may go after a pause.
HEAD_START_SECONDS = 0.5
_SECONDS_BETWEEN_LOOKS_AT_CANCEL = 0.2


@dataclass(eq=False)
class _Waiter:
    user: str
    granted: threading.Event = field(default_factory=threading.Event)


class Cores:
    def __init__(self, count: int) -> None:
        self.count = self._free = count
        self.waiting: list[_Waiter] = []
        self._used: defaultdict[str, float] = defaultdict(float)
        self._clock = 0.0  # the time used by those who are being served
        self._lock = threading.Lock()

    def take(self, user: str, cancelled: threading.Event, after_using: float | None = None) -> bool:
        """Wait for a core; False if cancelled first. With `after_using`, the caller's core goes back in first."""
        waiter = _Waiter(user)
        with self._lock:
            self._used[user] = max(self._used[user], self._clock - HEAD_START_SECONDS) + (after_using or 0)
            self._free += after_using is not None
            self.waiting.append(waiter)
            self._hand_out()
        while not waiter.granted.wait(_SECONDS_BETWEEN_LOOKS_AT_CANCEL):
            with self._lock:
                if cancelled.is_set() and waiter in self.waiting:
                    self.waiting.remove(waiter)
                    return False
        return True

    def give_back(self, user: str, seconds: float) -> None:
        with self._lock:
            self._used[user] += seconds
            self._free += 1
            self._hand_out()

    def _hand_out(self) -> None:
        while self._free and self.waiting:
            # Of one user's tasks, the one that has waited longest.
            waiter = min(self.waiting, key=lambda waiter: self._used[waiter.user])
            self.waiting.remove(waiter)
            self._free -= 1
            self._clock = max(self._clock, self._used[waiter.user])
            waiter.granted.set()


class FairTurns(Turns, threading.local):
    """One run's turns. Each of its threads has its own `_since`: when it got its core, if it has one."""

    def __init__(self, cores: Cores, user: str, cancelled: threading.Event) -> None:
        self._cores, self._user, self._cancelled = cores, user, cancelled
        self._since: float | None = None

    def take(self) -> None:
        held = None if self._since is None else monotonic() - self._since
        self._since = monotonic() if self._cores.take(self._user, self._cancelled, held) else None

    def give_back(self) -> None:
        if self._since is not None:
            self._cores.give_back(self._user, monotonic() - self._since)
            self._since = None

    def offer(self) -> None:
        if self._since is not None and monotonic() - self._since > TURN_SECONDS:
            self.take()
