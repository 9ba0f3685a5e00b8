"""Background runs. They belong to the server and the store, not to a browser tab."""

import json
import logging
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from radiomics_core.base.errors import Cancelled, InputError
from radiomics_core.base.settings import Settings
from radiomics_core.catalogue.analysis import Analysis
from radiomics_core.running.progress import Progress, available_cores
from radiomics_core.workspace.cores import Cores, FairTurns
from radiomics_core.workspace.entries import JOB, Entry, Request, RunEntry, Status
from radiomics_core.workspace.stored_settings import in_words
from radiomics_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from radiomics_core.base.records import Record
    from radiomics_core.cohort.cohort import Cohort

Work = Callable[[Progress], "Record"]

RUNNING_PER_USER = 3
UNFINISHED_PER_USER = 8
UNFINISHED_IN_ALL = 100
APOLOGY = "Sorry, this failed through a fault in the program. Your data and finished work are safe."
_NICENESS = 15
_log = logging.getLogger(__name__)


class Job(Progress):
    """A run that this process is working on, or that waits for one of its user's earlier runs."""

    def __init__(
        self, id: str, request: Request, space: Workspace, work: Work, cores: Cores, scheduler: str | None
    ) -> None:
        super().__init__(cores.count, scheduler)
        self.id, self.request, self.space, self.work = id, request, space, work
        self.turns = FairTurns(cores, space.seat, self.cancelled)
        self.thread: threading.Thread | None = None
        self.partial_result: Callable[[], Any] | None = None
        self._first_step: tuple[float, float] | None = None

    def show(self, partial_result: Callable[[], Any]) -> None:
        self.partial_result = partial_result

    def advance(self, share: float) -> None:
        super().advance(share)
        self._first_step = self._first_step or (time.monotonic(), self.fraction)

    def seconds_left(self) -> float | None:
        """From the pace since the first step, which leaves out loading and compiling."""
        start, fraction = self._first_step or (0.0, 1.0)
        elapsed, done = time.monotonic() - start, self.fraction - fraction
        return elapsed * (1 - self.fraction) / done if done > 0 and elapsed > 1 else None


class Runner:
    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        self.cores = Cores(workers or available_cores())
        self.scheduler = scheduler
        self._jobs: dict[str, Job] = {}
        # Why a run stopped, when the store could not be told.
        self._unsaved: dict[str, str] = {}
        # `_lock` guards what is in memory, and is never held while the disk is used. An owner's lock, which is
        # taken first, keeps that owner's rows and jobs in step.
        self._lock = threading.RLock()
        self._owners_locks: dict[str, threading.RLock] = defaultdict(threading.RLock)

    def find(self, space: Workspace, run_id: str) -> tuple[RunEntry | None, Job | None]:
        """A started run with no job was interrupted."""
        run, job = self._look_up(space, run_id)
        if run and run.status == "started" and job is None:
            # It may have been caught just as it started or ended.
            with self._changing(space):
                return self._look_up(space, run_id)
        return run, job

    def jobs(self, space: Workspace) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs.values() if job.space.owner == space.owner]

    def busy_users(self) -> int:
        with self._lock:
            return len({job.space.seat for job in self._jobs.values()})

    def start(self, space: Workspace, request: Request, work: Work) -> str:
        """Returns the run's id. A request that is under way or finished starts nothing."""
        with self._changing(space):
            id = space.run_id(request)
            run, job = self._look_up(space, id)
            if job or (run and run.status == "finished"):
                return id
            self._check_room(space)
            with space.store.writing() as store:
                space.check_cohort(store, request.cohort_id)
                store.execute(
                    """INSERT INTO runs
                        (id, owner, name, created, cohort_id, digest, kind, version, settings, words, status)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'started')
                    ON CONFLICT (id) DO UPDATE SET created = excluded.created, status = 'started', message = '',
                        settings = excluded.settings, words = excluded.words,
                        attempts = CASE status WHEN 'started' THEN attempts + 1 ELSE 1 END
                    WHERE status != 'finished'""",
                    *(id, space.owner, request.title, time.time(), request.cohort_id, request.digest),
                    *(
                        request.kind,
                        request.version,
                        request.stored_settings,
                        json.dumps(in_words(request.settings)),
                    ),
                )
            with self._lock:
                self._unsaved.pop(id, None)
                self._jobs[id] = Job(id, request, space, work, self.cores, self.scheduler)
                self._admit()
        return id

    def analyse(
        self,
        space: Workspace,
        cohort_id: str | None,
        analysis: Analysis,
        cohort: "Cohort",
        settings: Settings,
    ) -> str:
        """`cohort` is the stored one that `cohort_id` names, or is derived from it."""
        request = Request.of(analysis, cohort_id, cohort, settings)
        return self.start(space, request, partial(analysis.run, cohort, settings))

    def cancel(self, space: Workspace, run_id: str) -> None:
        _, job = self.find(space, run_id)
        if job:
            job.cancelled.set()
            self._end(job, "cancelled")

    def delete(self, space: Workspace, entry: Entry) -> None:
        """Delete it, and stop the runs that go with it."""
        with self._changing(space):
            space.delete(entry)
            for job in self.jobs(space):
                if space.entry(RunEntry, job.id) is None:
                    job.cancelled.set()
                    self._forget(job)

    def stop(self) -> None:
        """For shutting down: unfinished runs stay "started", and so read as interrupted."""
        with self._lock:
            for job in self._jobs.values():
                job.cancelled.set()
            self._jobs.clear()

    def _changing(self, space: Workspace) -> threading.RLock:
        with self._lock:
            return self._owners_locks[space.owner]

    def _look_up(self, space: Workspace, run_id: str) -> tuple[RunEntry | None, Job | None]:
        run = space.entry(RunEntry, run_id)
        with self._lock:
            if run and run.id in self._unsaved:
                run = replace(run, status="failed", message=self._unsaved[run.id])
            return run, self._jobs.get(run_id) if run else None

    def _check_room(self, space: Workspace) -> None:
        with self._lock:
            seats = [job.space.seat for job in self._jobs.values()]
        if seats.count(space.seat) >= UNFINISHED_PER_USER:
            raise InputError(
                f"You already have {UNFINISHED_PER_USER} unfinished runs. Wait for one, or cancel one in My work."
            )
        if len(seats) >= UNFINISHED_IN_ALL:
            raise InputError("The server's queue is full. Try again when some runs have finished.")

    def _forget(self, job: Job) -> None:
        with self._lock:
            self._jobs.pop(job.id, None)
            self._admit()

    def _admit(self) -> None:
        for job in self._jobs.values():
            running = sum(
                bool(other.thread) for other in self._jobs.values() if other.space.seat == job.space.seat
            )
            if job.thread is None and running < RUNNING_PER_USER:
                job.thread = threading.Thread(target=self._work, args=[job], name="run", daemon=True)
                job.thread.start()

    def _work(self, job: Job) -> None:
        _lower_thread_priority()
        try:
            self._end(job, "finished", "", *_files(job.request, job.run(job.work)))
        except Cancelled:
            self._end(job, "cancelled")
        except InputError as error:
            self._end(job, "failed", str(error))
        except MemoryError:
            self._end(job, "failed", "The computer ran out of memory. Try a smaller run.")
        except Exception:
            if not job.cancelled.is_set():
                _log.exception("A run failed")
            self._end(job, "failed", APOLOGY)

    def _end(
        self, job: Job, status: Status, message: str = "", result: bytes = b"", view: bytes = b""
    ) -> None:
        with self._changing(job.space):
            if job not in self.jobs(job.space):
                return
            try:
                with job.space.store.writing() as store:
                    # Another process on the same store may have finished or deleted it.
                    if store.first("SELECT 1 FROM runs WHERE id = ? AND status != 'finished'", job.id):
                        store.execute(
                            "UPDATE runs SET status = ?, message = ?, file = ?, view_file = ? WHERE id = ?",
                            *(status, message, store.add_file(result, "json") if result else None),
                            *(store.add_file(view, "json.gz") if view else None, job.id),
                        )
            except InputError as error:
                with self._lock:
                    self._unsaved[job.id] = message or str(error)
            finally:
                self._forget(job)


def _files(request: Request, result: Any) -> tuple[bytes, bytes]:
    """The result, and what will show it when no code reads it any more."""
    content = result.model_dump_json().encode()
    if request.kind == JOB:
        return content, b""
    from radiomics_core.workspace.stored_run import file_of_result

    return content, file_of_result(result, content)


def _lower_thread_priority() -> None:
    """So that pages go first. Only Linux gives each thread its own priority, which its new threads inherit."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)
