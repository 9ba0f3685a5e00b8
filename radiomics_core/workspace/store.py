"""The data folder: an SQLite index, and beside it files that are written once and never changed.

A file counts only when a committed row names it. So a crash or a full disk leaves at most a stray file,
which the next sweep removes.
"""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from radiomics_core.base.errors import InputError
from radiomics_core.workspace.transaction import Transaction

FORMAT_VERSION = 2
INDEX, FILES, SCRATCH, ACCESS_KEY = "store.sqlite", "store-files", "scratch", "access-key"
_SECONDS_TO_WAIT_FOR_A_WRITER = 60
_SECONDS_TO_WAIT_FOR_A_MIGRATION = 3600


class DiskFull(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The disk is full, so this could not be saved. Earlier work is unharmed. "
            "Free some space and try again."
        )


def data_folder() -> Path:
    chosen = os.environ.get("RADIOMICS_WORKBENCH_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("radiomics-workbench", False)


class Store:
    """Safe to use from several threads and processes at once."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        self._index, self._files = self.folder / INDEX, self.folder / FILES
        self._make_private()
        with self.reading() as store:
            version = store.execute("PRAGMA user_version")[0][0]
        if version > FORMAT_VERSION:
            raise InputError(
                f"The data folder {self.folder} was written by a newer Radiomics Workbench (format {version}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade, or set RADIOMICS_WORKBENCH_HOME to another folder."
            )
        if version == 0:
            self._create()
        elif version < FORMAT_VERSION:
            self._migrate()
        self.sweep()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """No writer can commit meanwhile, so every file that a row names is still there."""
        with self._transaction("BEGIN") as store:
            yield store

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self._transaction("BEGIN IMMEDIATE") as store:
            yield store

    def sweep(self) -> None:
        """Remove the files that no row names. Files are added only under the same lock."""
        with self.writing() as store:
            kept = {row["file"] for row in store.execute("SELECT file FROM kept_files")}
            for path in self._files.iterdir():
                if path.name not in kept:
                    path.unlink(missing_ok=True)

    @contextmanager
    def _transaction(
        self, begin: str, patience: int = _SECONDS_TO_WAIT_FOR_A_WRITER
    ) -> Iterator[Transaction]:
        try:
            connection = sqlite3.connect(self._index, patience, isolation_level=None)
            with closing(connection):
                connection.row_factory = sqlite3.Row
                # Deleted rows are overwritten, and the default journal, unlike a WAL, keeps no old pages.
                connection.executescript(f"PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; {begin}")
                store = Transaction(connection, self._files)
                try:
                    yield store
                except BaseException:
                    for path in store.added:
                        path.unlink(missing_ok=True)
                    raise
                connection.commit()
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise DiskFull from None
            raise
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                raise DiskFull from None
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise self._damaged() from None
            raise

    def _create(self) -> None:
        schema = Path(__file__).with_name("schema.sql").read_text()
        with self.writing() as store:
            if store.execute("PRAGMA user_version")[0][0]:
                return
            # An empty index would have all of these files swept away.
            if any(self._files.iterdir()):
                raise self._damaged()
            for statement in [*schema.split(";"), f"PRAGMA user_version = {FORMAT_VERSION}"]:
                store.execute(statement)

    def _migrate(self) -> None:
        """In one transaction that only adds files, so the folder is wholly of one format or of the other."""
        from radiomics_core.workspace.migration import MIGRATIONS

        # Changed rows stay in memory until the commit, so that another process can still read the format.
        begin = "PRAGMA cache_spill = OFF; BEGIN IMMEDIATE"
        with self._transaction(begin, _SECONDS_TO_WAIT_FOR_A_MIGRATION) as store:
            for version in range(store.execute("PRAGMA user_version")[0][0], FORMAT_VERSION):
                MIGRATIONS[version](store)
                store.execute(f"PRAGMA user_version = {version + 1}")

    def _make_private(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        # A folder that also holds other things is not ours to close; what we keep in it is private anyway.
        if all(path.name.startswith((INDEX, FILES, SCRATCH, ACCESS_KEY)) for path in self.folder.iterdir()):
            self.folder.chmod(0o700)
        for folder in self._files, self.folder / SCRATCH:
            folder.mkdir(0o700, exist_ok=True)
            folder.chmod(0o700)
        # Opening and closing an index that is in use would drop this process's SQLite locks.
        if not self._index.exists():
            self._index.touch(0o600)
        self._index.chmod(0o600)

    def _damaged(self) -> InputError:
        return InputError(
            f"{self._index} is missing or damaged. Restore the data folder from a backup, "
            "or set RADIOMICS_WORKBENCH_HOME to another folder."
        )
