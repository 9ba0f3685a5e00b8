"""Named implementations that are imported on first use, so that listing them costs nothing."""

from functools import cache
from pkgutil import resolve_name
from typing import Generic, NamedTuple, TypeVar

from radiomics_core.base.settings import Settings

Implementation = TypeVar("Implementation")

_load = cache(resolve_name)


class Listed(NamedTuple):
    label: str
    path: str  # "module:Class" inside the registry's package
    settings: type[Settings] = Settings  # its own, which it is given and nothing else is


class Registry(Generic[Implementation]):
    def __init__(self, package: str, entries: dict[str, Listed]) -> None:
        self.labels = {name: entry.label for name, entry in entries.items()}
        self.settings = {name: entry.settings for name, entry in entries.items()}
        self._paths = {name: f"{package}.{entry.path}" for name, entry in entries.items()}

    def __getitem__(self, name: str) -> type[Implementation]:
        return _load(self._paths[name])
