"""From format 1. The samples, and the summaries of their runs, were written by the released code."""

import json
import math
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from radiomics_core import api
from radiomics_core.base.errors import InputError
from radiomics_core.base.settings import Seeded
from radiomics_core.catalogue import ANALYSES
from radiomics_core.pipeline.frozen.file import from_text
from radiomics_core.pipeline.recipe import Matching
from radiomics_core.report.html import render_html
from radiomics_core.scans.batch import Batch
from radiomics_core.scans.result import Extraction
from radiomics_core.views.blocks import Table
from radiomics_core.workspace.describe import EARLIER_METHOD, departures, view_of_run
from radiomics_core.workspace.entries import JOB, CohortEntry, Request, RunEntry, fingerprint
from radiomics_core.workspace.store import FILES, INDEX, DiskFull, Store, data_folder
from radiomics_core.workspace.stored_settings import SHARED
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.make_sample_store import unpack
from tests.workspace.test_nothing_is_lost import room_for

OPEN = "from radiomics_core.workspace.store import Store; Store()"
DIE_HALFWAY = f"""
import itertools, os
from radiomics_core.workspace.transaction import Transaction
add, count = Transaction.add_file, itertools.count()
Transaction.add_file = lambda *given: add(*given) if next(count) < 3 else os._exit(9)
{OPEN}
"""


def migrated(name="format-1-more"):
    unpack(name, data_folder())
    return Workspace(Store(), "local")


def finished(space):
    return [run for run in space.entries(RunEntry) if run.status == "finished" and run.kind != JOB]


def raw(run):
    return json.loads((data_folder() / FILES / run.file).read_bytes())


def index_as_text():
    with closing(sqlite3.connect(data_folder() / INDEX)) as index:
        return [*index.iterdump(), *index.execute("PRAGMA user_version")]


def files():
    return {path.name: path.read_bytes() for path in (data_folder() / FILES).iterdir()}


def numbers(value):
    """Apart from settings and models, which are kept in other ways."""
    if isinstance(value, dict):
        value = [] if "scorer" in value else [item for key, item in value.items() if key != "settings"]
    if isinstance(value, list):
        return {number for item in value for number in numbers(item)}
    return {value} if isinstance(value, float) and math.isfinite(value) else set()


def cells(view):
    return [cell for b in view.blocks if isinstance(b, Table) for cell in b.frame.to_numpy(object).ravel()]


@pytest.mark.parametrize("name", ["format-1", "format-1-more"])
def test_every_run_is_marked_and_keeps_every_number(name):
    space = migrated(name)
    assert len(finished(space)) >= 7
    for run in finished(space):
        view = view_of_run(space, run)
        assert (run.analysis, view.public().blocks[0].text) == (None, EARLIER_METHOD)
        assert set() < numbers(raw(run)) <= set(cells(view))


def test_the_headlines_are_those_that_the_release_gave():
    space = migrated()
    summaries, checked = json.loads((data_folder() / "summaries.json").read_text()), 0
    for run in finished(space):
        shown = cells(view_of_run(space, run).public())
        figures = np.array([cell for cell in shown if isinstance(cell, float)])
        for summary in [summaries[run.id], *summaries[run.id].get("models", [])]:
            for name in "held_out_auc", "corrected_auc", "auc", "calibration_slope", "brier":
                if math.isfinite(summary.get(name) or math.nan):
                    assert np.isclose(figures, summary[name], rtol=0, atol=1e-12).any(), (run.kind, name)
                    checked += 1
            if interval := summary.get("held_out_interval"):
                assert "{:.2f} to {:.2f}".format(*interval) in shown
        if gain := summaries[run.id].get("radiomics_gain"):
            assert gain["value"] in view_of_run(space, run).blocks[1].frame["Value"].tolist()
    assert checked >= 15


def test_ids_cells_and_the_insides_of_models_cannot_be_shared():
    space = migrated()
    (run,) = [run for run in finished(space) if run.kind == "validate"]
    view, result = view_of_run(space, run), raw(run)
    shared = render_html(run.name, [view]).partition("<footer>")[0]
    for secret in *result["overlapping_ids"], "QUOTED-CELL":
        assert secret in str(cells(view))
        assert secret not in shared
    assert "checksum" not in shared
    (svm,) = [run for run in finished(space) if run.kind == "fit" and "svm-rbf" in run.settings]
    insides = {number for number in numbers(raw(svm)["model"]["scorer"]) if number != round(number, 4)}
    assert len(insides) > 100
    assert insides & {*cells(view.public()), *cells(view_of_run(space, svm))} == set()


def test_the_models_of_runs_stay_with_their_owner():
    space = migrated()
    models = {run.id: [from_text(text) for text in space.stored_run(run).models] for run in finished(space)}
    for run in finished(space):
        if run.kind == "fit":
            (model,) = models[run.id]
            assert model.cutoff == raw(run)["model"]["cutoff"]
            assert np.isfinite(api.predict(model, space.cohort(run.cohort_id)).risks).sum() > 100
    (validation,) = [run for run in finished(space) if run.kind == "validate"]
    names = ["RBF SVM (combined)", "Published"]
    assert [model.name for model in models[validation.id]] == [
        *names,
        *(f"{n} (recalibrated)" for n in names),
    ]


def test_runs_stay_tied_to_their_cohorts_and_are_never_reused():
    space = migrated()
    digests = {space.cohort(entry.id).digest: entry.digest for entry in space.entries(CohortEntry)}
    assert list(digests) == list(digests.values())
    runs = [run for run in space.entries(RunEntry) if run.kind != JOB]
    # This one was made with other roles.
    assert [departures(run.settings_in_words) for run in runs if run.digest not in digests] == [
        ["Bootstrap samples = 0"]
    ]
    assert {run.status for run in runs} == {"finished", "failed", "cancelled", "started"}
    for run in runs:
        analysis = ANALYSES[run.kind]
        settings = analysis.settings(**json.loads(run.settings))
        request = Request.of(analysis, run.cohort_id, space.cohort(run.cohort_id), settings)
        assert run.by_earlier_method
        assert space.run_id(request) != run.id


def test_remembered_settings_follow_their_new_keys():
    space = migrated()
    id = space.last_opened()
    shared = {}
    for group, key in SHARED.items():
        shared |= dict(space.remembered(id, key, group()))
    assert [shared[name] for name in ("covariates", "max_missing", "min_auc", "seed")] == [
        ("age",),
        0.4,
        0.55,
        3,
    ]
    assert space.remembered(id, "lasso", ANALYSES["lasso"].settings()).bootstraps == 7
    (other,) = [space.cohort(entry.id) for entry in space.entries(CohortEntry) if entry.id != id]
    for page in "validate", "predict":
        assert space.remembered(id, f"{page}.{other.digest[:12]}", Matching()).scanner_name == page


def test_a_signed_in_user_keeps_a_cohort_that_has_no_files():
    space = Workspace(migrated().store, fingerprint("https://login.example.org", "subject-1"))
    (entry,) = space.entries(CohortEntry)
    assert space.save_cohort(space.cohort(entry.id)) == entry.id


def test_the_scans_page_finds_its_extraction():
    space = migrated()
    batch = Batch.load(space.scratch_folder("scans"))
    run = space.entry(RunEntry, Request(JOB, "Features from scans", batch.key).run_id(space.owner))
    assert not run.by_earlier_method
    assert space.result(run, Extraction.model_validate_json).measured[0].id == "P1"


def test_a_migrated_store_has_the_tables_of_a_new_one(tmp_path):
    def tables(store):
        with store.reading() as reading:
            names = sorted(row["name"] for row in reading.execute("SELECT name FROM sqlite_schema"))
            columns = [list(map(tuple, reading.execute(f"PRAGMA table_info({name})"))) for name in names]
            return names, columns, reading.first("SELECT sql FROM sqlite_schema WHERE type = 'view'")[0]

    assert tables(migrated().store) == tables(Store(tmp_path / "new"))


@pytest.mark.parametrize("room", [1000, 15_000, 100_000], ids=["at once", "halfway", "at the commit"])
def test_a_full_disk_leaves_format_1_as_it_was(room):
    unpack("format-1-more", data_folder())
    before, files_before = index_as_text(), files()
    with room_for(room), pytest.raises(DiskFull):
        Store()
    assert index_as_text() == before
    assert files_before.items() <= files().items()
    assert len(Workspace(Store(), "local").entries(RunEntry)) == 12


def test_a_crash_halfway_loses_nothing_and_processes_can_then_migrate_together():
    unpack("format-1-more", data_folder())
    before, files_before = index_as_text(), files()
    assert subprocess.run([sys.executable, "-c", DIE_HALFWAY]).returncode == 9
    assert (index_as_text(), len(files())) == (before, len(files_before) + 3)

    processes = [subprocess.Popen([sys.executable, "-c", OPEN]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    space = Workspace(Store(), "local")
    assert files_before.items() <= files().items()
    assert files().keys() - files_before.keys() == {run.view_file for run in finished(space)}


def test_a_damaged_file_costs_only_its_own_run():
    unpack("format-1", data_folder())
    with closing(sqlite3.connect(data_folder() / INDEX)) as index:
        (name,) = index.execute("SELECT file FROM runs WHERE kind = 'lasso'").fetchone()
    (data_folder() / FILES / name).write_text("{")
    space = Workspace(Store(), "local")
    (damaged,) = [run for run in finished(space) if run.view_file is None]
    with pytest.raises(InputError, match="cannot be read"):
        view_of_run(space, damaged)
    assert space.remembered(space.last_opened(), SHARED[Seeded], Seeded()).seed == 7
