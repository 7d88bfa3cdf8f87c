"""One worker process: a Celery consumer for one queue, with threads that keep it honest."""

import faulthandler
import logging
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, Protocol

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules

from factcheck import outages
from factcheck.claims.jobs import broker, leases
from factcheck.claims.jobs.handlers import JobRunner
from factcheck.claims.jobs.heartbeat import Heartbeat
from factcheck.claims.jobs.predictions import PredictionRunner
from factcheck.claims.models import Job, Queue

logger = logging.getLogger(__name__)

BROKER_PATIENCE_SECONDS = 2
OUTAGE_SECONDS = 5


class Runner(Protocol):
    @property
    def batch_size(self) -> int: ...
    def rows(self) -> QuerySet[Any]: ...
    def prepare(self) -> bool: ...
    def run(self, lease: leases.Lease[Any]) -> None: ...


FOLLOWERS: list[Callable[[PredictionRunner], Runner]] = []


def beside_predictions(make: Callable[[PredictionRunner], Runner]) -> Callable[[PredictionRunner], Runner]:
    """Register, in an app's `tasks` module, other work that needs the models worker's networks."""
    FOLLOWERS.append(make)
    return make


class QueueWorker:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.heartbeat = Heartbeat(queue)
        self.runner: Runner = (PredictionRunner if queue is Queue.MODELS else JobRunner)(self.heartbeat)
        self.followers: list[Runner] = []
        if isinstance(self.runner, PredictionRunner):
            autodiscover_modules("tasks")
            self.followers = [make(self.runner) for make in FOLLOWERS]
        self.stopping = False
        self.working = threading.Lock()
        self.asked_at: float | None = None  # When the sweep published a message that has not come yet.

    def drain(self) -> None:
        """Run batches until none is due."""
        just_woken = True
        while not self.stopping and self.runner.prepare():
            runner = self._most_pressing()
            if not (lease := leases.take(runner.rows(), runner.batch_size)):
                return
            self.heartbeat.hold(lease)
            if just_woken and len(lease.ids) == runner.batch_size:
                broker.announce(self.queue)  # There may be more, so each worker wakes the next.
            just_woken = False
            try:
                runner.run(lease)
            except Exception as error:
                self._recover(lease, error)
            finally:
                self.heartbeat.hold(None)

    def _recover(self, lease: leases.Lease[Any], error: Exception) -> None:
        """An outage is no fault of the rows, so it costs them no attempt however long it lasts."""
        cause = outages.cause_of(error)
        if cause and self._waited_for_database():
            cause = outages.NO_DATABASE
        elif cause == outages.NO_DATABASE or (cause == outages.NO_SPACE and lease.model is Job):
            cause = ""  # Such as a deadlock, or an export that is itself too large for the disk.
        if cause:
            logger.warning("%s %s %s will wait.", cause, lease.model.__name__, lease.ids)
            leases.give_back(lease.held(), wait=OUTAGE_SECONDS)
        else:
            logger.error("%s %s failed", lease.model.__name__, lease.ids, exc_info=error)
            lease.retry(_describe(error))

    def _waited_for_database(self) -> bool:
        waited = False
        while True:
            try:
                self.heartbeat.record()
                return waited
            except DatabaseFault:
                waited = True
                self.heartbeat.advance()
                time.sleep(1)
                close_old_connections()

    def _most_pressing(self) -> Runner:
        """At an equal priority, the queue's own runner."""

        def priority(runner: Runner) -> float:
            first = leases.due(runner.rows()).values_list("priority", flat=True).first()
            return float("inf") if first is None else first

        ready = [follower for follower in self.followers if follower.prepare()]
        return min([self.runner, *ready], key=priority) if ready else self.runner

    def serve(self) -> None:
        """Consume messages until standard input closes, which is how a parent's end is noticed."""
        app = broker.celery_app()
        # Celery's warning about root guards against pickled messages, and ours are empty JSON.
        warnings.filterwarnings("ignore", category=SecurityWarning)

        @app.task(name=broker.TASK)
        def work() -> None:
            _logging_faults(self._work)

        threading.Thread(target=self._end_with_parent, daemon=True).start()
        _repeat(self._beat, 0.25)
        _repeat(_watchdog, 1)
        # Before consuming, so that a worker with no models never takes a message meant for one that has them.
        while not _logging_faults(self._prepare):
            time.sleep(1)
        _repeat(self._sweep, 1 if broker.is_shared() else 0.05)
        quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
        app.Worker(hostname=self.heartbeat.name, queues=[self.queue.value], pool="solo", **quiet).start()
        self.heartbeat.stop()

    def _prepare(self) -> bool:
        if ready := self.runner.prepare():
            for follower in self.followers:
                follower.prepare()
        return ready

    def _sweep(self) -> None:
        """Publish for work that no message announces: retries, lapsed leases, and all of it on memory://."""
        if self.working.locked() or not self._has_work():
            self.asked_at = None
        elif (asked_at := self.asked_at) is None:
            self.asked_at = time.monotonic()
            broker.publish_quietly(self.queue)
        elif time.monotonic() - asked_at > BROKER_PATIENCE_SECONDS:
            self._work()  # The broker is down, was emptied, or gave the message to a busy worker.

    def _work(self) -> None:
        if self.working.acquire(blocking=False):
            try:
                self.asked_at = None
                close_old_connections()
                self.drain()
            finally:
                self.working.release()

    def _has_work(self) -> bool:
        due = any(leases.due(each.rows()).exists() for each in (self.runner, *self.followers))
        return due or (isinstance(self.runner, PredictionRunner) and self.runner.is_behind())

    def _beat(self) -> None:
        if self.heartbeat.stalled:
            # A thread stuck inside a model cannot be interrupted. The parent starts a new process.
            logger.error("No progress for %g seconds. Restarting.", settings.JOB_STALL_SECONDS)
            os._exit(1)
        self.heartbeat.beat()

    def _end_with_parent(self) -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        self.stopping = True
        try:
            self.heartbeat.stop()
        finally:
            os._exit(0)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read or written: {error.strerror}."
    return f"The worker met an unexpected error ({type(error).__name__}). Its log has the details."


def _watchdog() -> None:
    """Native code that hangs can hold Python's lock, and stop every thread. This timer needs no lock."""
    faulthandler.dump_traceback_later(settings.JOB_STALL_SECONDS + 2, exit=True)


def _logging_faults(action: Callable[[], bool | None]) -> bool | None:
    try:
        return action()
    except Exception as error:
        expected = isinstance(error, DatabaseFault)
        logger.warning(
            "%s failed, and will be tried again: %s", action.__name__, error, exc_info=not expected
        )
        close_old_connections()
        time.sleep(2)
        return None


def _repeat(action: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while True:
            _logging_faults(action)
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
