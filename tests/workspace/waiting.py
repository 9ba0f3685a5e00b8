import time

from radiomics_core.base.records import Record
from radiomics_core.running.progress import checkpoint
from radiomics_core.workspace.entries import Request


class Answer(Record):
    text: str


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.005)


def until_cancelled(_=None):
    while True:
        checkpoint(0.5)
        time.sleep(0.002)


def request(key="key", cohort_id=None):
    return Request("job", "A job", key, cohort_id)


def ended(runner, space, run_id):
    wait_until(lambda: runner.find(space, run_id)[1] is None)
    return runner.find(space, run_id)[0]
