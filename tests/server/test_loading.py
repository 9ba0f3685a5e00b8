"""Two threads must never be inside a half-imported package."""

import os
import subprocess
import sys
import threading
import tomllib

import pytest

from radiomics_core.server.loading import Loader, load
from tests.browser.dashboard import ROOT
from tests.server.test_starting import import_app

# One thread enters a library at its top. While it is there, another enters at a module that the top needs.
LIBRARY = """
import __main__
__main__.half_imported.set()
__main__.in_part.wait(1)
FIRST = 1
from .part import VALUE
"""
PART = """
import __main__
__main__.in_part.set()
from library import FIRST as VALUE
"""
TWO_PAGES = """
import contextlib, sys, threading
from radiomics_core.server.loading import Loader, load
half_imported, in_part = threading.Event(), threading.Event()
around = Loader(lambda: load("ours")).afterwards if sys.argv[1] == "loader" else contextlib.nullcontext
def first():
    with around():
        import library
def second():
    half_imported.wait()
    with around():
        import library.part
        print(library.VALUE)
threads = [threading.Thread(target=page) for page in (first, second)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.syspath_prepend(tmp_path)

    yield write_files
    for name in [name for name in sys.modules if name.startswith("made_up_")]:
        del sys.modules[name]


def test_a_second_page_cannot_enter_a_half_imported_library(write, tmp_path):
    write({"library/__init__.py": LIBRARY, "library/part.py": PART, "ours/__init__.py": ""})

    def two_pages(guard):
        command, environment = [sys.executable, "-c", TWO_PAGES, guard], {"PYTHONPATH": str(ROOT)}
        outcome = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        return outcome.stdout, outcome.stderr

    assert "Traceback" in two_pages("nothing")[1]
    assert two_pages("loader") == ("1\n", "")


def test_one_thread_loads_once_and_the_others_wait_for_it():
    steps, together = [], threading.Barrier(6)
    loader = Loader(lambda: steps.append("load"))

    def page():
        together.wait()
        with loader.afterwards():
            steps.append("page")

    threads = [threading.Thread(target=page) for _ in range(together.parties)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert steps == ["page", "load", *["page"] * 5]


def test_a_click_cannot_start_a_second_script_while_the_first_is_loading():
    assert tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["runner"]["fastReruns"] is False


def test_a_failure_to_load_is_logged_and_leaves_nobody_waiting(caplog):
    loader = Loader(lambda: 1 / 0)
    with pytest.raises(KeyError), loader.afterwards():
        raise KeyError
    other = threading.Thread(target=loader.finish, daemon=True)
    other.start()
    other.join(60)
    assert not other.is_alive()
    assert caplog.text.count("Loading failed") == 1


def test_new_modules_and_their_late_imports_are_found(write):
    write(
        {
            "made_up_ours/__init__.py": "",
            "made_up_ours/new/__init__.py": "",
            "made_up_ours/new/late.py": "def run():\n    from made_up_library import part",
            "made_up_ours/optional.py": "import made_up_absent",
            "made_up_ours/unwanted.py": "import made_up_heavy.part",
            "made_up_ours/door.py": "def run():\n    import made_up_ours.unwanted",
            "made_up_ours/scripts/page.py": "raise SystemExit",
            "made_up_library/__init__.py": "",
            "made_up_library/part.py": "",
            "made_up_heavy/__init__.py": "",
        }
    )
    load("made_up_ours", without={"made_up_heavy"})
    loaded = {name.removeprefix("made_up_") for name in sys.modules if name.startswith("made_up_")}
    assert loaded == {"ours", "ours.new", "ours.new.late", "ours.door", "library", "library.part"}


@pytest.mark.parametrize(
    ("absent", "scheduler", "optional"),
    [
        ([], "", {"pydicom"}),
        ([], "tcp://127.0.0.1:8786", {"pydicom", "distributed"}),
        (["mirp", "SimpleITK", "skimage", "pydicom", "dask", "distributed"], "", set()),
    ],
)
def test_the_server_loads_what_it_will_use_and_no_more(tmp_path, absent, scheduler, optional):
    """Loading contacts no scheduler."""
    code = f"sys.modules.update(dict.fromkeys({absent})); app.server().loader.finish(); "
    code += "print(*(name for name, module in sys.modules.items() if module))"
    outcome = import_app(
        tmp_path, code, STREAMLIT_SERVER_ADDRESS="127.0.0.1", RADIOMICS_WORKBENCH_SCHEDULER=scheduler
    )
    assert outcome.returncode == 0 and "Traceback" not in outcome.stderr, outcome.stderr
    loaded = set(outcome.stdout.split())
    assert {"numba", "pandas", "scipy.linalg", "sklearn", "statsmodels", "pyreadstat"} <= loaded
    assert loaded & {"mirp", "SimpleITK", "pydicom", "distributed"} == optional
