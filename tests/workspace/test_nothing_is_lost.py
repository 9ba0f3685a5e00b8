"""Real processes that are killed, run out of room, or share one store."""

import resource
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from radiomics_core.workspace.store import FILES, DiskFull, Store, data_folder
from tests.workspace.waiting import Answer, ended, request, wait_until

WRITER = """
import sys
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace
space = Workspace(Store(), "first")
for number in range(int(sys.argv[2])):
    name = f"{sys.argv[1]}-{number}"
    space.save_model(name, name * 20_000)
    print(name, flush=True)
"""


def writer(name, count):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, name, str(count)], stdout=subprocess.PIPE, text=True
    )


def intact_models(space):
    with Store().reading() as store:
        assert store.first("PRAGMA integrity_check")[0] == "ok"
    models = space.models()
    assert all(space.model_text(model.id) == model.name * 20_000 for model in models)
    assert len(list((data_folder() / FILES).iterdir())) == len(models)
    return {model.name for model in models}


@contextmanager
def room_for(size):
    """The system refuses to write any file past `size`, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_killing_a_writer_loses_nothing_that_it_had_saved(space):
    saved = set()
    for attempt in range(6):
        with writer(f"attempt{attempt}", 10_000) as process:
            saved.add(process.stdout.readline().strip())
            time.sleep(attempt * 0.003)
            process.kill()
            saved |= {line.strip() for line in process.stdout if line.endswith("\n")}
        assert saved <= intact_models(space)


def test_processes_can_create_and_write_one_store_together(request):
    for process in [writer(name, 15) for name in "abc"]:
        process.communicate()
        assert process.returncode == 0
    assert len(intact_models(request.getfixturevalue("space"))) == 45


@pytest.mark.parametrize(("room", "text"), [(100_000, "b" * 200_000), (1000, "b")], ids=["file", "index"])
def test_a_full_disk_is_reported_and_damages_nothing(space, room, text):
    space.save_model("a", "a" * 20_000)
    with room_for(room):
        with pytest.raises(DiskFull):
            space.save_model("b", text)
        assert [model.name for model in space.models()] == ["a"]
        Store()
    space.save_model("c", "c" * 20_000)
    assert intact_models(space) == {"a", "c"}


def test_a_result_that_does_not_fit_says_so_and_can_be_run_again(space, runner):
    full = []

    def work(_):
        wait_until(lambda: full)
        return Answer(text="x" * 5000)

    run_id = runner.start(space, request(), work)
    with room_for(1000):
        full.append(True)
        run = ended(runner, space, run_id)
    assert (run.status, run.message) == ("failed", str(DiskFull()))
    assert ended(runner, space, runner.start(space, request(), work)).status == "finished"
