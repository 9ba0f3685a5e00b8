"""Named implementations that are imported on first use, so that listing them costs nothing."""

from functools import cache
from importlib import import_module
from typing import Any, Generic, TypeVar

Implementation = TypeVar("Implementation")


class Registry(Generic[Implementation]):
    """`entries` maps a name to its label and to "module:Class" inside `package`."""

    def __init__(self, package: str, entries: dict[str, tuple[str, str]]) -> None:
        self.labels = {name: label for name, (label, _) in entries.items()}
        self._paths = {name: f"{package}.{path}" for name, (_, path) in entries.items()}

    def __getitem__(self, name: str) -> type[Implementation]:
        return _load(self._paths[name])


@cache
def _load(path: str) -> Any:
    module, attribute = path.split(":")
    return getattr(import_module(module), attribute)
