"""Rows and files that are added to the store together."""

import os
import secrets
import sqlite3
from pathlib import Path
from typing import Any


def new_id() -> str:
    return secrets.token_hex(12)


def write_private(path: Path, content: bytes) -> None:
    """A new file that only this account can read, safely on the disk."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


class Transaction:
    def __init__(self, connection: sqlite3.Connection, files: Path) -> None:
        self._connection, self._files = connection, files
        self.added: list[Path] = []

    def execute(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        return self._connection.execute(statement, values).fetchall()

    def first(self, statement: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.execute(statement, *values)), None)

    def add_file(self, content: bytes, suffix: str) -> str:
        path = self._files / f"{new_id()}.{suffix}"
        self.added.append(path)
        write_private(path, content)
        return path.name

    def read_file(self, name: str) -> bytes:
        return (self._files / name).read_bytes()
