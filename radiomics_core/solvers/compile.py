"""The one way in which kernels are compiled: cached on disk, and free of the GIL so that threads scale."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# These flags let sums vectorise and keep NaN and infinity meaningful.
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
}


config: Any = numba.config
# Numba notices a change only in a kernel's own file, and kernels call across files.
_SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
_CACHE = Path(config.CACHE_DIR or Path(__file__).with_name("__pycache__"), _SOURCES.hexdigest()[:12])


def kernel(function: Function, **options: Any) -> Function:
    others, config.CACHE_DIR = config.CACHE_DIR, str(_CACHE)
    try:
        return cast(Function, njit(**_OPTIONS, **options)(function))
    finally:
        config.CACHE_DIR = others


def inlined(function: Function) -> Function:
    """For a kernel that inner loops call: a loop with a real call in it cannot vectorise."""
    return kernel(function, forceinline=True)
