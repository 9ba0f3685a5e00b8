"""On a real Dask scheduler and worker processes, on loopback."""

import os
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from distributed import Client

from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.catalogue import ANALYSES
from radiomics_core.running.progress import Progress, checkpoint
from tests.browser.dashboard import ROOT, free_port
from tests.workspace.waiting import until_cancelled, wait_until

SCHEDULER = """
import asyncio, sys
from distributed import Scheduler
async def main():
    async with Scheduler(host="127.0.0.1", port=int(sys.argv[1]), dashboard_address="127.0.0.1:0") as node:
        await node.finished()
asyncio.run(main())
"""
WORKER = """
import asyncio, sys
from distributed import Worker
async def main():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, dashboard_address="127.0.0.1:0") as node:
        await node.finished()
asyncio.run(main())
"""


class Cluster:
    def __init__(self, folder, environment=None):
        port, self.environment = free_port(), os.environ | (environment or {})
        self.address, self.folder, self.processes = f"tcp://127.0.0.1:{port}", folder, []
        self.scheduler = self._start(SCHEDULER, port)

    def __enter__(self):
        self.client = Client(self.address, timeout=120, set_as_default=False)
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()

    def add_worker(self):
        before = len(self.client.nthreads())
        worker = self._start(WORKER, self.address)
        self.client.wait_for_workers(before + 1, timeout=120)
        return worker

    def _start(self, script, argument):
        environment = self.environment | {
            "PYTHONPATH": str(ROOT),
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
        }
        command = [sys.executable, "-c", script, str(argument)]
        with (self.folder / "cluster.log").open("a") as log:
            self.processes.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
        return self.processes[-1]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.add_worker()
        yield cluster


def once(condition, action):
    threading.Thread(target=lambda: (wait_until(condition), action()), daemon=True).start()


def process_id(_):
    return os.getpid()


def refuse(_):
    raise InputError("Too few events.")


def hang_in_process(doomed, sign, function, item):
    while os.getpid() == doomed:
        Path(sign).touch()
        checkpoint()
        time.sleep(0.01)
    return function(item)


def quote(value):
    raise KeyError(value)


def hang_or_refuse(index):
    return refuse(index) if index else until_cancelled()


def after(seconds):
    time.sleep(seconds)
    return seconds


def unloadable():
    raise ImportError


class NotInstalledThere:
    def __call__(self, item):
        return item

    def __reduce__(self):
        return unloadable, ()


def test_only_maps_that_are_not_local_leave_this_process(cluster):
    progress = Progress(2, cluster.address)
    assert os.getpid() not in progress.map(process_id, range(4), "Working", 0.5)
    assert set(progress.map(process_id, range(4), "Working", 0.5, local=True)) == {os.getpid()}
    assert progress.fraction == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("lasso", {"bootstraps": 4}),
        (
            "select",
            {
                "model": "logistic",
                "population": 6,
                "generations": 3,
                "outer_folds": 2,
                "chance_band": "always",
            },
        ),
    ],
)
def test_results_are_identical_to_local_ones(cluster, cohort, name, settings):
    run = partial(ANALYSES[name].run, cohort, ANALYSES[name].settings(**settings))
    assert run(Progress(1, cluster.address)).model_dump_json() == run(Progress(2)).model_dump_json()


def test_a_worker_killed_in_the_middle_of_a_task_changes_nothing(cluster, cohort, tmp_path):
    doomed, sign = cluster.add_worker(), tmp_path / "a task has begun there"

    class Doomed(Progress):
        def map(self, function, *args, **options):
            return super().map(partial(hang_in_process, doomed.pid, sign, function), *args, **options)

    once(sign.exists, doomed.kill)
    compare = ANALYSES["compare"]
    run = partial(compare.run, cohort, compare.settings(models=("logistic",), splits=12))
    assert run(Doomed(1, cluster.address)).model_dump_json() == run(Progress(1)).model_dump_json()
    assert doomed.wait(60) != 0


def test_long_tasks_report_progress_and_stop_on_cancel(cluster):
    progress = Progress(1, cluster.address)
    once(lambda: progress.fraction > 0, progress.cancelled.set)
    with pytest.raises(Cancelled):
        list(progress.map(until_cancelled, range(5), "Working"))
    assert progress.fraction == pytest.approx(0.5 / 5)
    # The only worker is free again.
    assert list(Progress(1, cluster.address).map(abs, [-1], "Working")) == [1]


@pytest.mark.parametrize(
    ("function", "message"), [(refuse, "Too few events"), (NotInstalledThere(), "Install the same")]
)
def test_a_failure_on_a_worker_comes_back_as_a_message(cluster, function, message):
    with pytest.raises(InputError, match=message):
        list(Progress(1, cluster.address).map(function, range(3), "Working"))


def test_a_failure_says_where_it_happened_and_leaves_no_value_in_the_logs(cluster, caplog):
    with pytest.raises(KeyError, match="P-017") as failure:
        list(Progress(1, cluster.address).map(quote, ["P-017"], "Working"))
    assert "in quote" in failure.value.__notes__[0]
    log = (cluster.folder / "cluster.log").read_text()
    assert "Start worker" in log
    assert "P-017" not in log + caplog.text


def test_a_value_that_cannot_be_read_here_ends_the_map(cluster):
    with pytest.raises(ImportError):
        list(Progress(1, cluster.address).map(lambda _: NotInstalledThere(), [1], "Working"))


def test_another_version_on_the_workers_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("radiomics_core.running.cluster.__version__", "0.0")
    with pytest.raises(InputError, match="Install the same"):
        list(Progress(1, cluster.address).map(abs, [1], "Working"))


def test_with_two_workers_values_keep_their_order_and_a_failure_does_not_wait(tmp_path):
    with Cluster(tmp_path, {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}) as cluster:
        cluster.add_worker()
        cluster.add_worker()
        progress, delays = Progress(1, cluster.address), [0.5, *(index / 1000 for index in range(20))]
        assert list(progress.map(after, delays, "Working")) == delays
        with pytest.raises(InputError, match="Too few events"):
            list(progress.map(hang_or_refuse, range(2), "Working"))
        with pytest.raises(InputError, match="keep dying"):
            list(progress.map(os._exit, [1], "Working"))


def test_a_cluster_with_no_workers_or_whose_scheduler_stops_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("radiomics_core.running.cluster.CONNECT_SECONDS", 2)
    with Cluster(tmp_path) as cluster:
        progress = Progress(1, cluster.address)
        with pytest.raises(InputError, match="has no workers"):
            list(progress.map(abs, [1], "Working"))
        cluster.add_worker()
        once(lambda: progress.fraction > 0, cluster.scheduler.kill)
        with pytest.raises(InputError, match="was lost"):
            list(progress.map(until_cancelled, range(2), "Working"))
        with pytest.raises(InputError, match="No Dask scheduler"):
            list(progress.map(abs, [1], "Working"))
