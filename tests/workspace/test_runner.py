import threading
import time
from dataclasses import replace

import pytest

from radiomics_core.base.errors import InputError
from radiomics_core.catalogue import ANALYSES
from radiomics_core.running.progress import checkpoint
from radiomics_core.workspace.cores import Cores
from radiomics_core.workspace.entries import CohortEntry, Request, RunEntry
from radiomics_core.workspace.runner import APOLOGY, RUNNING_PER_USER, UNFINISHED_PER_USER, Runner
from radiomics_core.workspace.store import Store
from radiomics_core.workspace.workspace import Workspace
from tests.workspace.waiting import Answer, ended, request, until_cancelled, wait_until

COMPARE = ANALYSES["compare"]
QUICK = COMPARE.settings(models=("logistic",), splits=4)


def never(_):
    raise AssertionError("This request should have attached to the earlier run")


def test_a_stored_result_equals_a_direct_one_and_survives_a_restart(runner, space, cohort):
    cohort_id = space.save_cohort(cohort)
    run_id = runner.analyse(space, cohort_id, COMPARE, cohort, QUICK)
    assert ended(runner, space, run_id).status == "finished"

    restarted, reopened = Runner(), Workspace(Store(), space.owner)
    assert restarted.start(reopened, Request.of(COMPARE, cohort_id, cohort, QUICK), never) == run_id
    assert not restarted.jobs(reopened)
    stored = reopened.result(restarted.find(reopened, run_id)[0], COMPARE.load)
    assert stored.model_dump_json() == COMPARE.run(cohort, QUICK).model_dump_json()


def test_any_change_makes_another_run(cohort):
    fewer = cohort.exclude(cohort.table.index == 0, "Left out")
    ids = {
        Request.of(COMPARE, "a", cohort, QUICK).run_id("first"),
        Request.of(COMPARE, "a", cohort, QUICK).run_id("second"),
        Request.of(COMPARE, "a", fewer, QUICK).run_id("first"),
        Request.of(COMPARE, "a", cohort, QUICK.replace(seed=1)).run_id("first"),
        Request.of(replace(COMPARE, version=COMPARE.version + 1), "a", cohort, QUICK).run_id("first"),
    }
    assert len(ids) == 5


def test_the_same_request_attaches_and_can_start_again_after_cancel(runner, space):
    run_id = runner.start(space, request(), until_cancelled)
    _, job = runner.find(space, run_id)
    assert runner.start(space, request(), never) == run_id
    assert runner.jobs(space) == [job]

    runner.cancel(space, run_id)
    assert runner.find(space, run_id)[0].status == "cancelled"
    runner.start(space, request(), lambda _: Answer(text="second try"))
    job.thread.join()
    assert space.result(ended(runner, space, run_id), Answer.model_validate_json).text == "second try"


@pytest.mark.parametrize(
    ("error", "message"), [(InputError("Too few events."), "Too few events."), (ValueError("P-017"), APOLOGY)]
)
def test_only_an_input_error_is_shown_as_it_is(runner, space, error, message):
    def fail(_):
        raise error

    run = ended(runner, space, runner.start(space, request(), fail))
    assert (run.status, run.message) == ("failed", message)


def test_a_run_cut_off_by_shutting_down_reads_as_interrupted_and_restarts(runner, space):
    run_id = runner.start(space, request(), until_cancelled)
    (job,) = runner.jobs(space)
    runner.stop()
    job.thread.join()
    run, job = runner.find(space, run_id)
    assert (run.status, job) == ("started", None)
    run = ended(runner, space, runner.start(space, request(), lambda _: Answer(text="")))
    assert (run.status, run.attempts) == ("finished", 2)


def test_deleting_a_cohort_stops_its_runs(runner, space, cohort):
    cohort_id = space.save_cohort(cohort)
    runner.start(space, request(cohort_id=cohort_id), until_cancelled)
    (job,) = runner.jobs(space)
    runner.delete(space, space.entry(CohortEntry, cohort_id))
    job.thread.join()
    assert space.entries(RunEntry) == []
    with pytest.raises(InputError, match="has been deleted"):
        runner.start(space, request(cohort_id=cohort_id), never)


def test_another_user_cannot_see_or_cancel_a_run(runner, space, other_space):
    run_id = runner.start(space, request(), until_cancelled)
    runner.cancel(other_space, run_id)
    assert runner.find(other_space, run_id) == (None, None)
    assert not runner.find(space, run_id)[1].cancelled.is_set()


def test_the_queue_is_bounded_for_each_user_and_moves_up(runner, space, other_space):
    ids = [runner.start(space, request(str(n)), until_cancelled) for n in range(UNFINISHED_PER_USER)]
    with pytest.raises(InputError, match="unfinished runs"):
        runner.start(space, request("one more"), never)
    assert [job.id for job in runner.jobs(space) if job.thread] == ids[:RUNNING_PER_USER]
    runner.cancel(space, ids[0])
    assert [job.id for job in runner.jobs(space) if job.thread] == ids[1 : RUNNING_PER_USER + 1]
    # Every core is busy with tasks that never end, and still another user's run gets its turn.
    quick = runner.start(other_space, request(), lambda _: Answer(text=""))
    assert ended(runner, other_space, quick).status == "finished"


def test_no_more_tasks_compute_at_once_than_there_are_cores(runner, space):
    computing, seen = set(), []

    def task(_):
        for _ in range(8):
            computing.add(threading.get_ident())
            seen.append(len(computing))
            time.sleep(0.01)
            computing.remove(threading.get_ident())
            checkpoint()

    def work(progress):
        task(None)
        return Answer(text=str(list(progress.map(task, range(3), "Working"))))

    users = [Workspace(space.store, str(n)) for n in range(4)]
    for user, run_id in [(user, runner.start(user, request(), work)) for user in users]:
        assert ended(runner, user, run_id).status == "finished"
    assert max(seen) == 2


def test_users_get_equal_time_however_many_tasks_they_have_and_however_long():
    cores, stop, served = Cores(1), threading.Event(), []

    def keep_working(user, seconds):
        while len(served) < 200:
            cores.take(user, stop)
            served.append((user, seconds))
            wait_until(lambda: len(cores.waiting) == len(threads) - 1 or len(served) >= 200)
            cores.give_back(user, seconds)

    tasks = [("greedy", 0.05)] * 4 + [("modest", 0.01)] * 2
    threads = [threading.Thread(target=keep_working, args=task) for task in tasks]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    greedy, modest = (
        sum(time for user, time in served[:200] if user == name) for name in ("greedy", "modest")
    )
    assert greedy == pytest.approx(modest, abs=0.051)


def test_a_cancelled_task_stops_waiting_for_a_core():
    cores, cancelled = Cores(1), threading.Event()
    assert cores.take("first", cancelled)
    cancelled.set()
    assert not cores.take("second", cancelled)
    assert not cores.waiting
