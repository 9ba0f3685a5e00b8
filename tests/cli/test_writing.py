"""Commands write whole files or none, refuse bad outputs first, and stop quietly."""

import os
import signal
import stat
import subprocess
import sys

import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.base.writing import check_outputs, write_whole
from tests.made_up import make_cohort, with_columns

FIT = "fit cohort.csv --outcome event --positive yes --outer-folds 2 --out model.json"


def run(line, before="", **environment):
    script = f"{before}\nfrom radiomics_core.cli import main\nmain()"
    command = [sys.executable, "-c", script, *line.split()]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    cohort = make_cohort()
    stage = cohort.table.stage.cat.rename_categories(["Ⅰ", "Ⅱ期", "Ⅲ"])
    with_columns(cohort, stage=stage).table.to_csv("cohort.csv", index=False)
    return tmp_path / "work"


def test_a_write_that_fails_leaves_the_model_that_was_there(folder):
    assert run(FIT).returncode == 0
    earlier = (folder / "model.json").read_bytes()
    failed = run(FIT, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert failed.stderr.decode().splitlines()[-1].startswith("Error: Cannot write model.json")
    assert (folder / "model.json").read_bytes() == earlier
    assert sorted(path.name for path in folder.iterdir()) == ["cohort.csv", "model.json"]


def test_a_file_keeps_its_permissions_and_a_link_its_target(folder):
    private, link = folder / "private", folder / "link"
    private.touch(0o600)
    link.symlink_to(private)
    write_whole(link, b"new")
    assert link.is_symlink() and private.read_bytes() == b"new"
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_outputs_must_differ_from_each_other_and_be_writable(folder):
    with pytest.raises(InputError, match="Two outputs would both go to"):
        check_outputs([folder / "a", None, folder / ".." / "work" / "a"])
    with pytest.raises(InputError, match="Cannot write"):
        check_outputs([folder / ("long" * 100)])
    check_outputs([folder / "a", folder / "b"], [folder / "cohort.csv"])
    assert [path.name for path in folder.iterdir()] == ["cohort.csv"]


def test_a_windows_code_page_prints_any_name():
    done = run(f"{FIT} --predictors clinical", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert b"\\u671f" in done.stdout


@pytest.mark.parametrize("module", ["typer", "pandas", "numba"])
def test_ctrl_c_during_an_import_ends_quietly(module):
    hook = f"if event == 'import' and about[0] == {module!r}: signal.raise_signal(signal.SIGINT)"
    done = run(FIT, f"import signal, sys\ndef hook(event, about):\n    {hook}\nsys.addaudithook(hook)")
    assert done.returncode == 128 + signal.SIGINT
    assert b"Traceback" not in done.stderr
