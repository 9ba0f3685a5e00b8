"""One user's part of the store. Every query here is limited to its owner."""

import gzip
import hashlib
import json
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache, cached

from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Settings
from radiomics_core.cohort.spec import CohortSpec, SourceFile
from radiomics_core.workspace.entries import Entry, LinkEntry, ModelEntry, Request, RunEntry, fingerprint
from radiomics_core.workspace.store import SCRATCH, Store
from radiomics_core.workspace.stored_settings import restored
from radiomics_core.workspace.transaction import Transaction, new_id

if TYPE_CHECKING:
    from radiomics_core.cohort.cohort import Cohort
    from radiomics_core.workspace.stored_run import StoredRun

Kind = TypeVar("Kind", bound=Entry)
Chosen = TypeVar("Chosen", bound=Settings)
Value = TypeVar("Value")

LONGEST_NAME = 200


class Workspace:
    """Several people can share one owner's work; `seat` keeps apart which cohort each has open."""

    def __init__(self, store: Store, owner: str, seat: str | None = None) -> None:
        self.store, self.owner, self.seat = store, owner, seat or owner

    def entries(self, kind: type[Kind]) -> list[Kind]:
        """Newest first."""
        with self.store.reading() as store:
            rows = store.execute(
                f"SELECT * FROM {kind.table} WHERE owner = ? ORDER BY created DESC", self.owner
            )
        return [kind.of(row) for row in rows]

    def entry(self, kind: type[Kind], id: str | None) -> Kind | None:
        with self.store.reading() as store:
            row = store.first(f"SELECT * FROM {kind.table} WHERE owner = ? AND id = ?", self.owner, id)
        return kind.of(row) if row else None

    def rename(self, entry: Entry, name: str) -> None:
        with self.store.writing() as store:
            statement = f"UPDATE {entry.table} SET name = ? WHERE owner = ? AND id = ?"
            store.execute(statement, _checked(name), self.owner, entry.id)

    def delete(self, entry: Entry) -> None:
        """A cohort takes its source files, settings, runs and links with it."""
        with self.store.writing() as store:
            store.execute(f"DELETE FROM {entry.table} WHERE owner = ? AND id = ?", self.owner, entry.id)
        self.store.sweep()
        _kept_cohort.cache_clear()
        _kept_result.cache_clear()

    def save_cohort(
        self, cohort: "Cohort", files: Sequence[SourceFile] = (), spec: CohortSpec | None = None
    ) -> str:
        """The same files with other column roles stay one entry, which keeps its name, runs and links."""
        from radiomics_core.workspace.cohort_files import describe, to_parquet

        digest = cohort.digest
        origin = _origin(files) if files else fingerprint(digest)
        table, description = to_parquet(cohort), describe(cohort)
        with self.store.writing() as store:
            (row,) = store.execute(
                """INSERT INTO cohorts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (owner, origin) DO UPDATE SET
                    digest = excluded.digest, patients = excluded.patients, spec = excluded.spec,
                    table_file = excluded.table_file, description_file = excluded.description_file
                RETURNING id""",
                *(new_id(), self.owner, cohort.name[:LONGEST_NAME], time.time(), origin, digest),
                *(len(cohort), cohort.synthetic, spec.model_dump_json() if spec else None),
                *(store.add_file(table, "parquet"), store.add_file(description, "json")),
            )
            store.execute("DELETE FROM sources WHERE cohort_id = ?", row["id"])
            for position, file in enumerate(files):
                stored = store.add_file(file.content, "source")
                store.execute(
                    "INSERT INTO sources VALUES (?, ?, ?, ?)", row["id"], position, file.name, stored
                )
        self.store.sweep()
        return row["id"]

    def cohort_from(self, files: Sequence[SourceFile]) -> str | None:
        """The id of the cohort that was made from these very files, if there is one."""
        with self.store.reading() as store:
            row = store.first(
                "SELECT id FROM cohorts WHERE owner = ? AND origin = ?", self.owner, _origin(files)
            )
        return row["id"] if row else None

    def cohort(self, id: str | None) -> "Cohort | None":
        if id is None:
            return None
        from radiomics_core.workspace.cohort_files import read_cohort

        with self.store.reading() as store:
            row = store.first("SELECT * FROM cohorts WHERE owner = ? AND id = ?", self.owner, id)
            if row is None:
                return None
            table, description, name = row["table_file"], row["description_file"], row["name"]
            return _kept_cohort(
                (table, name), lambda: read_cohort(store.read_file(table), store.read_file(description), name)
            )

    def sources(self, cohort_id: str | None) -> tuple[list[SourceFile], CohortSpec] | None:
        with self.store.reading() as store:
            rows = store.execute(
                """SELECT sources.name, file, spec FROM sources JOIN cohorts ON id = cohort_id
                WHERE owner = ? AND id = ? ORDER BY position""",
                *(self.owner, cohort_id),
            )
            files = [SourceFile(row["name"], store.read_file(row["file"])) for row in rows]
        return (files, restored(CohortSpec, json.loads(rows[0]["spec"] or "{}"))[0]) if rows else None

    def last_opened(self) -> str | None:
        with self.store.reading() as store:
            row = store.first("SELECT cohort_id FROM last_opened WHERE seat = ?", self.seat)
        return row["cohort_id"] if row else None

    def mark_opened(self, cohort_id: str) -> None:
        with self.store.writing() as store:
            self.check_cohort(store, cohort_id)
            store.execute("REPLACE INTO last_opened VALUES (?, ?)", self.seat, cohort_id)

    def remembered(self, cohort_id: str | None, key: str, default: Chosen) -> Chosen:
        stored = self._remembered_json(cohort_id, key)
        return restored(type(default), json.loads(stored))[0] if stored else default

    def remember(self, cohort_id: str, key: str, settings: Settings) -> None:
        text = settings.model_dump_json()
        if text != self._remembered_json(cohort_id, key):
            with self.store.writing() as store:
                self.check_cohort(store, cohort_id)
                store.execute("REPLACE INTO remembered VALUES (?, ?, ?)", cohort_id, key, text)

    def run_id(self, request: Request) -> str:
        """That of the stored run that answers it, or else the one that a new run gets."""
        with self.store.reading() as store:
            rows = store.execute(
                """SELECT id, settings FROM runs
                WHERE owner = ? AND cohort_id IS ? AND digest = ? AND kind = ? AND version = ?""",
                *(self.owner, request.cohort_id, request.digest, request.kind, request.version),
            )
        same = (row["id"] for row in rows if request.has_settings(row["settings"]))
        return next(same, request.run_id(self.owner))

    def stored_run(self, run: RunEntry) -> "StoredRun":
        from radiomics_core.workspace.stored_run import StoredRun

        if run.view_file is None:
            raise InputError("This run's result cannot be read. Restore the data folder from a backup.")
        return _kept_result(
            (self.owner, run.view_file), lambda: StoredRun.of_file(self._read(run, "view_file"))
        )

    def result(self, run: RunEntry, load: Callable[[bytes], Value]) -> Value:
        return _kept_result((self.owner, run.file), lambda: load(self._read(run)))

    def save_model(self, name: str, text: str) -> str:
        """Saving the same model again renames it."""
        with self.store.writing() as store:
            (row,) = store.execute(
                """INSERT INTO models VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (owner, digest) DO UPDATE SET name = excluded.name, file = excluded.file
                RETURNING id""",
                *(new_id(), self.owner, _checked(name), time.time(), fingerprint(text)),
                store.add_file(text.encode(), "json"),
            )
        self.store.sweep()
        return row["id"]

    def models(self) -> list[ModelEntry]:
        return self.entries(ModelEntry)

    def model_text(self, id: str) -> str:
        return self._read(ModelEntry(id, "", 0)).decode()

    def create_link(self, cohort_id: str | None, name: str, html: str) -> str:
        """Returns the link's id. Sharing the very same page again gives the same link."""
        content = html.encode()
        digest, packed = hashlib.sha256(content).hexdigest(), gzip.compress(content, 6)
        with self.store.writing() as store:
            self.check_cohort(store, cohort_id)
            same = "SELECT id FROM links WHERE owner = ? AND cohort_id IS ? AND digest = ?"
            if row := store.first(same, self.owner, cohort_id, digest):
                return row["id"]
            id = secrets.token_urlsafe(32)
            store.execute(
                "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(id, self.owner, name[:LONGEST_NAME], time.time(), cohort_id, digest),
                store.add_file(packed, "html.gz"),
            )
        return id

    def link_html(self, link: LinkEntry) -> bytes:
        return gzip.decompress(self._read(link))

    def scratch_folder(self, name: str) -> Path:
        """A private folder for files that are not yet a cohort, such as uploaded scans."""
        self._scratch.mkdir(0o700, exist_ok=True)
        folder = self._scratch / fingerprint(name)
        folder.mkdir(0o700, exist_ok=True)
        return folder

    def scratch_bytes(self) -> int:
        return sum(path.stat().st_size for path in self._scratch.rglob("*") if path.is_file())

    def clear_scratch(self) -> None:
        if self._scratch.exists():
            shutil.rmtree(self._scratch)

    def check_cohort(self, store: Transaction, cohort_id: str | None) -> None:
        if cohort_id and not store.first(
            "SELECT 1 FROM cohorts WHERE owner = ? AND id = ?", self.owner, cohort_id
        ):
            raise InputError("This cohort has been deleted. Open another one in My work.")

    @property
    def _scratch(self) -> Path:
        return self.store.folder / SCRATCH / fingerprint(self.owner)

    def _read(self, entry: Entry, column: str = "file") -> bytes:
        with self.store.reading() as store:
            row = store.first(
                f"SELECT {column} AS file FROM {entry.table} WHERE owner = ? AND id = ?", self.owner, entry.id
            )
            if row is None or row["file"] is None:
                raise InputError("This has been deleted from My work.")
            return store.read_file(row["file"])

    def _remembered_json(self, cohort_id: str | None, key: str) -> str | None:
        with self.store.reading() as store:
            row = store.first(
                "SELECT settings FROM remembered JOIN cohorts ON id = cohort_id WHERE owner = ? AND id = ? AND key = ?",
                *(self.owner, cohort_id, key),
            )
        return row["settings"] if row else None


def shared_page(store: Store, link_id: str) -> bytes | None:
    """The gzipped HTML behind a link, for whoever holds it."""
    with store.reading() as reading:
        row = reading.first("SELECT file FROM links WHERE id = ?", link_id)
        return reading.read_file(row["file"]) if row else None


# Stored files never change, so their names are safe keys.
@cached(LRUCache(16), key=lambda key, _: key, lock=threading.Lock())
def _kept_cohort(key: Hashable, read: Callable[[], "Cohort"]) -> "Cohort":
    return read()


@cached(LRUCache(32), key=lambda key, _: key, lock=threading.Lock())
def _kept_result(key: Hashable, read: Callable[[], Any]) -> Any:
    return read()


def _origin(files: Sequence[SourceFile]) -> str:
    return fingerprint(sorted(hashlib.sha256(file.content).digest() for file in files))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    return name
