"""The one way in which kernels are compiled: cached on disk, and free of the GIL so that threads scale."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# These flags let sums vectorise and keep NaN and infinity meaningful.
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
}


def kernel(function: Function) -> Function:
    return cast(Function, njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For a kernel that inner loops call: a loop with a real call in it cannot vectorise."""
    return cast(Function, njit(forceinline=True, **_OPTIONS)(function))
