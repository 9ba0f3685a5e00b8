import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from radiomics_core.base.errors import Cancelled
from radiomics_core.running.blas import one_blas_thread
from radiomics_core.running.progress import TASKS_AHEAD_PER_WORKER, Progress, checkpoint
from tests.workspace.waiting import until_cancelled, wait_until


@given(st.lists(st.integers(0, 3), max_size=30), st.integers(1, 4))
def test_values_come_in_order_whatever_the_workers(delays, workers):
    def task(index):
        time.sleep(delays[index] / 2000)
        return index

    progress, items = Progress(workers), range(len(delays))
    assert list(progress.map(task, items, "Working", 0.5)) == list(items)
    assert progress.fraction == pytest.approx(0.5 * bool(delays))


@pytest.mark.parametrize("workers", [1, 2])
def test_cancel_stops_long_tasks_at_their_checkpoint(workers):
    progress = Progress(workers)

    def cancel_once_begun():
        wait_until(lambda: progress.fraction > 0)
        progress.cancelled.set()

    threading.Thread(target=cancel_once_begun).start()
    with pytest.raises(Cancelled):
        list(progress.map(until_cancelled, range(4), "Working"))
    assert progress.fraction <= workers * 0.5 / 4


def test_a_failure_stops_the_tasks_before_it_and_is_what_the_caller_sees():
    with pytest.raises(ZeroDivisionError):
        list(Progress(2).map(lambda index: 1 / 0 if index else until_cancelled(), range(50), "Working"))


def test_a_consumer_that_stops_leaves_nothing_running_and_the_next_map_works():
    running = set()

    def task(index):
        running.add(index)
        try:
            return index and until_cancelled()
        finally:
            running.remove(index)

    progress = Progress(2)
    for _ in progress.map(task, range(50), "Working"):
        wait_until(lambda: len(running) == 2)
        break
    assert not running
    assert list(progress.map(abs, [-1, -2], "Working")) == [1, 2]


def test_tasks_do_not_run_far_ahead_of_a_slow_consumer():
    started = []
    for taken, _ in enumerate(Progress(2).map(started.append, range(40), "Working"), 1):
        time.sleep(0.002)
        assert len(started) <= taken + 2 * TASKS_AHEAD_PER_WORKER


def test_a_map_inside_a_task_does_not_deadlock():
    progress = Progress(2)
    sums = progress.map(lambda n: sum(progress.map(abs, range(n), "Inner", 0)), [3, 4, 5], "Outer")
    assert list(sums) == [3, 6, 10]


def test_a_finished_task_does_not_linger_as_the_current_one():
    progress = Progress(1)
    list(progress.map(abs, [1], "Working", 0.5))
    progress.cancelled.set()
    checkpoint(1.0)
    assert progress.fraction == 0.5


def test_blas_keeps_one_thread_until_the_last_overlapping_run_ends():
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with one_blas_thread():  # loads SciPy's
        pass
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        before = threads()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == before
