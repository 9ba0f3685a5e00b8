"""Keeps the costly part of a quick analysis while a slider moves."""

import threading
import weakref
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, TypeVar

from cachetools import LRUCache

from radiomics_core.cohort.cohort import Cohort

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_VALUES_KEPT = 2


def kept_with_cohort(
    function: Callable[Concatenate[Cohort, Arguments], Value],
) -> Callable[Concatenate[Cohort, Arguments], Value]:
    """A value is found by the cohort's content, and goes when the cohort that it came from does."""
    values: LRUCache[Hashable, Value] = LRUCache(_VALUES_KEPT)
    lock = threading.RLock()  # a cohort may be collected while this thread holds it

    def forget(key: Hashable) -> None:
        with lock:
            values.pop(key, None)

    def kept(cohort: Cohort, /, *arguments: Any, **named: Any) -> Value:
        key = cohort.digest, arguments, tuple(named.items())
        with lock:
            value = values.get(key)
        if value is None:
            # On a copy, so that the value neither keeps the cohort alive nor sees later edits to it.
            value = function(replace(cohort, table=cohort.table.copy(deep=False)), *arguments, **named)
            with lock:
                values[key] = value
            weakref.finalize(cohort, forget, key)
        return value

    return kept
