"""The one way in which kernels are compiled: cached on disk, and free of the GIL so that threads scale."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    # These flags let sums vectorise and keep NaN and infinity meaningful.
    options = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
    return cast(Function, njit(cache=True, nogil=True, **options)(function))
