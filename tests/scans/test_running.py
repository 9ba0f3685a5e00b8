import io
import json
import os
import shutil
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.cohort.spec import SourceFile
from radiomics_core.running.progress import Progress
from radiomics_core.scans.batch import Batch
from radiomics_core.scans.glucose import read_glucose
from radiomics_core.scans.result import Extraction
from radiomics_core.scans.settings import ExtractionSettings
from radiomics_core.scans.workers import Workers
from radiomics_core.views.blocks import Chart
from radiomics_core.views.extract import view

QUICK = ExtractionSettings(families=("statistics",))
MAIN = "from radiomics_core.cli import main; main()"


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def started(monkeypatch):
    """The patients that are measured; in this process, to save starting a worker."""
    ids = []

    def run(_, function, folder, pair, settings):
        ids.append(pair.id)
        return function(folder, pair, settings)

    monkeypatch.setattr(Workers, "run", run)
    return ids


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def upload(scans, scratch):
    with open(shutil.make_archive(scans, "zip", scans), "rb") as archive:  # noqa: PTH123
        return Batch.from_zip(scratch, archive).choose(QUICK, {})


def run_command(*arguments, before=""):
    command = [sys.executable, "-c", before + MAIN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_crashed_worker_is_replaced():
    with Workers() as workers:
        with pytest.raises(InputError, match="stopped on this scan"):
            workers.run(os._exit, 1)
        assert workers.run(abs, -3) == 3


def test_a_worker_ends_when_its_parent_is_killed():
    script = (
        "from radiomics_core.scans.workers import Workers; "
        "workers = Workers(); workers.run(exec, 'import os, time; os.kill(os.getppid(), 9); time.sleep(3600)')"
    )
    # The worker shares the pipe, so this returns only once it has gone too.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300).returncode == -9


def test_cancel_ends_a_worker_in_the_middle_of_a_patient():
    progress = Progress(1)
    with pytest.raises(Cancelled), Workers() as workers:
        worker = workers.run(os.getpid)
        threading.Timer(0.2, progress.cancelled.set).start()
        list(progress.map(lambda seconds: workers.run(time.sleep, seconds), [3600], "", local=True))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_stopped_run_resumes_and_redoes_only_what_changed(scans, scratch, started, write, tumour):
    class StopsAfterTwo(Progress):
        def show(self, partial_result):
            if len(partial_result().measured) == 2:
                self.cancelled.set()

    with pytest.raises(Cancelled):
        Batch.from_folder(scratch, scans, QUICK).extract(StopsAfterTwo(1))
    write(scans / "P0/mask.nii.gz", tumour(radius=4)[1])
    before = contents(scans)
    batch = Batch.load(scratch)
    assert list(batch.extract(Progress(1)).table().patient_id) == ["P0", "P1", "P2", "P3"]
    assert started == ["P0", "P1", "P0", "P2", "P3"]
    batch.choose(QUICK.replace(voxel_size=3), {}).extract(Progress(1))
    assert len(started) == 9
    batch.discard()
    assert contents(scans) == before


def test_an_upload_is_deleted_once_processed_and_bad_patients_fail_alone(scans, scratch, started):
    (scans / "P1/image.nii.gz").write_text("not an image")
    (scans / "P2/mask.nii.gz").unlink()
    result = upload(scans, scratch).extract(Progress(1))
    assert [patient.id for patient in result.measured] == ["P0", "P3"]
    assert [(p.id, p.problem[:14]) for p in result.failed] == [
        ("P1", "The image file"),
        ("P2", "There is no co"),
    ]
    assert [path.name for path in scratch.iterdir()] == ["choices.json"]
    assert Extraction.model_validate_json(result.model_dump_json()).table().equals(result.table())
    shared = view(result).public()
    assert "P0" not in repr(shared)
    assert "P1" not in repr(shared)
    assert not any(isinstance(block, Chart) for block in shared.blocks)


def test_an_upload_stays_if_the_settings_fitted_no_patient(scans, scratch, started):
    batch = upload(scans, scratch)
    assert not batch.choose(QUICK.replace(label=7), {}).extract(Progress(1)).measured
    assert len(batch.extract(Progress(1)).measured) == 4


def test_a_zip_without_scans_leaves_nothing(scratch):
    with pytest.raises(InputError, match="No scans"):
        Batch.from_zip(scratch, io.BytesIO(b"PK\x05\x06" + bytes(18)))
    assert not list(scratch.iterdir())


def test_glucose_scales_suv_and_a_patient_without_it_fails(scans, scratch, started):
    levels = read_glucose(SourceFile("glucose.csv", b"patient_id,Glucose\nP0,7.5\nP1,5\nP2,101\n"))
    batch = Batch.from_folder(scratch, scans, QUICK)
    plain = batch.extract(Progress(1)).table().stat_mean
    corrected = batch.choose(QUICK.replace(glucose_corrected=True), levels).extract(Progress(1))
    assert list(corrected.table().stat_mean) == pytest.approx(list(plain[:2] * [1.5, 1]))
    assert ["mg/dL" in patient.problem for patient in corrected.failed] == [True, False]


def test_the_command_writes_the_stable_features_and_a_report(scans, tmp_path):
    (scans / "P4").mkdir()
    shutil.copy(scans / "P0/image.nii.gz", scans / "P4")
    out, report = tmp_path / "features.csv", tmp_path / "scans.html"
    options = ["--families", "statistics", "--min-icc", "0.8", "--workers", "1", "--json"]
    done = run_command("extract", scans, "--preset", "pet", "--out", out, "--report", report, *options)
    summary = json.loads(done.stdout)
    stable = [name for name, icc in summary["icc"].items() if icc is None or icc >= 0.8]
    assert 0 < len(stable) < 18
    assert list(pd.read_csv(out)) == ["patient_id", *stable] == ["patient_id", *summary["features"]]
    assert (summary["patients"], list(summary["failed"]), done.stderr) == (4, ["P4"], "")
    assert "IBSI reporting table" in report.read_text()


def test_without_the_extra_extract_says_how_to_install_it_and_robustness_works(scans, tmp_path):
    hidden = (
        "import sys; sys.modules.update(dict.fromkeys(['mirp', 'itk', 'SimpleITK', 'pydicom', 'skimage'])); "
    )
    done = run_command("extract", scans, before=hidden)
    assert done.returncode == 1
    assert done.stderr.strip().endswith('pip install ".[scans]"')
    table = tmp_path / "table.csv"
    table.write_text("patient_id,glcm_contrast\n" + "".join(f"P{n},{n**0.5}\n" for n in range(20)))
    done = run_command("robustness", table, "--second", table, "--json", before=hidden)
    assert json.loads(done.stdout)["icc"] == {"glcm_contrast": pytest.approx(1)}
