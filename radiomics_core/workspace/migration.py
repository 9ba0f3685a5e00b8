"""From each format of the store to the next. A migration changes rows and adds files; it never changes a file."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from radiomics_core.base.settings import Settings
from radiomics_core.catalogue import ANALYSES
from radiomics_core.workspace.cohort_files import read_cohort
from radiomics_core.workspace.entries import JOB, fingerprint
from radiomics_core.workspace.format_1_view import plain_view
from radiomics_core.workspace.stored_run import StoredRun, models_in
from radiomics_core.workspace.stored_settings import values_in_words
from radiomics_core.workspace.transaction import Transaction

_TABLES_OF_FORMAT_2 = """
ALTER TABLE runs ADD COLUMN words TEXT NOT NULL DEFAULT '{}';
ALTER TABLE runs ADD COLUMN view_file TEXT;
DROP VIEW kept_files;
CREATE VIEW kept_files AS
    SELECT table_file AS file FROM cohorts
    UNION ALL SELECT description_file FROM cohorts
    UNION ALL SELECT file FROM sources
    UNION ALL SELECT file FROM runs
    UNION ALL SELECT view_file FROM runs
    UNION ALL SELECT file FROM links
    UNION ALL SELECT file FROM models;
UPDATE remembered SET key = 'shared.harmonisation' WHERE key = 'Harmonising';
UPDATE remembered SET key = 'shared.filter' WHERE key = 'Filtering';
UPDATE remembered SET key = 'shared.screen' WHERE key = 'Screening';
UPDATE remembered SET key = 'shared.seed' WHERE key = 'Seeded'
"""


def _from_format_1(store: Transaction) -> None:
    for statement in _TABLES_OF_FORMAT_2.split(";"):
        store.execute(statement)
    for cohort in store.execute("SELECT * FROM cohorts"):
        with _unless_damaged():
            files = store.read_file(cohort["table_file"]), store.read_file(cohort["description_file"])
            _replace_digest(store, cohort["digest"], read_cohort(*files, cohort["name"]).digest)
    for run in store.execute("SELECT id, kind, settings, file FROM runs WHERE kind != ?", JOB):
        analysis, settings = ANALYSES.get(run["kind"]), json.loads(run["settings"])
        models = settings.pop("models") if run["kind"] == "validate" else []
        words = values_in_words(analysis.settings if analysis else Settings, settings)
        settings |= {"frozen_models": models} if models else {}
        statement = "UPDATE runs SET settings = ?, words = ? WHERE id = ?"
        store.execute(statement, json.dumps(settings), json.dumps(words), run["id"])
        result = None
        if run["file"]:
            with _unless_damaged():
                content = store.read_file(run["file"])
                result = json.loads(content)
        if result:
            view = plain_view(analysis.title if analysis else run["kind"], result)
            file = store.add_file(StoredRun(view, [*models, *models_in(content, 1)]).to_file(), "json.gz")
            store.execute("UPDATE runs SET view_file = ? WHERE id = ?", file, run["id"])


def _replace_digest(store: Transaction, old: str, new: str) -> None:
    for table in "cohorts", "runs":
        store.execute(f"UPDATE {table} SET digest = ? WHERE digest = ?", new, old)
    store.execute("UPDATE cohorts SET origin = ? WHERE origin = ?", fingerprint(new), fingerprint(old))
    for page in "validate", "predict":
        store.execute(
            "UPDATE remembered SET key = ? WHERE key = ?", f"{page}.{new[:12]}", f"{page}.{old[:12]}"
        )


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """A file that was already lost or damaged stays as it is, and does not lock the user out of the rest."""
    try:
        yield
    except (FileNotFoundError, ValueError):
        logging.getLogger(__name__).warning("A file in the data folder is missing or damaged.")


MIGRATIONS: dict[int, Callable[[Transaction], None]] = {1: _from_format_1}
