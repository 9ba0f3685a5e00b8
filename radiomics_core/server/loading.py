"""Imports what the server will need ahead of time, so that it all happens on one thread.

Python locks each module by itself, so a thread can enter a package that another has only half imported. That
breaks Numba until the process ends. What Numba imports later, it imports under its own compiler lock.
"""

import ast
import logging
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


class Loader:
    """The first thread to come here does all the loading, and the others wait for it."""

    def __init__(self, load: Callable[[], None]) -> None:
        self._load = load
        self._first = threading.RLock()  # never released
        self._loaded = threading.Event()

    def finish(self) -> None:
        if self._first.acquire(blocking=False) and not self._loaded.is_set():
            try:
                self._load()
            except Exception:
                logging.getLogger(__name__).exception("Loading failed")
            finally:
                self._loaded.set()
        self._loaded.wait()

    @contextmanager
    def afterwards(self) -> Iterator[None]:
        """The first thread may do something else before it loads. It must `finish` before it starts other threads."""
        if not self._first.acquire(blocking=False):
            self._loaded.wait()
        try:
            yield
        finally:
            self.finish()


def load(package: str, without: Collection[str] = ()) -> None:
    """Every module in `package`, and the libraries that their functions import.

    A module is left out if it names a library that is in `without` or is not installed.
    """
    (root,) = map(Path, import_module(package).__path__)
    for name, path in _modules(package, root):
        imports = [
            (module, names)
            for module, names in _imports(ast.parse(path.read_bytes()))
            if _top(module) != _top(package)
        ]
        libraries = {_top(module) for module, _ in imports}
        if libraries.isdisjoint(without) and all(map(find_spec, libraries)):
            import_module(name)
            for module, names in imports:
                __import__(module, fromlist=names)


def _modules(package: str, folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.iterdir()):
        if (path / "__init__.py").exists():
            yield from _modules(f"{package}.{path.name}", path)
        elif path.suffix == ".py" and path.stem.isidentifier():
            yield f"{package}.{path.stem}".removesuffix(".__init__"), path


def _imports(node: ast.AST) -> Iterator[tuple[str, list[str]]]:
    if isinstance(node, ast.Import):
        yield from ((alias.name, []) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module, [alias.name for alias in node.names]
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _top(module: str) -> str:
    return module.partition(".")[0]
