"""One worker process: a Celery consumer for one queue, with threads that keep it honest."""

import logging
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any, Protocol

from celery.exceptions import SecurityWarning
from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules

from factcheck.claims.jobs import broker, leases
from factcheck.claims.jobs.handlers import JobRunner
from factcheck.claims.jobs.heartbeat import Heartbeat
from factcheck.claims.jobs.predictions import PredictionRunner
from factcheck.claims.models import Queue

logger = logging.getLogger(__name__)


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
        self.busy_until = 0.0

    def drain(self) -> None:
        """Run batches until none is due."""
        while not self.stopping and self.runner.prepare():
            runner = self._most_pressing()
            if not (lease := leases.take(runner.rows(), runner.batch_size)):
                return
            self.heartbeat.hold(lease)
            try:
                runner.run(lease)
            except Exception as error:
                logger.exception("%s %s failed", lease.model.__name__, lease.ids)
                lease.retry(_describe(error))
            finally:
                self.heartbeat.hold(None)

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
            self.busy_until = float("inf")
            try:
                close_old_connections()
                self.drain()
            finally:
                self.busy_until = 0

        threading.Thread(target=self._end_with_parent, daemon=True).start()
        _repeat(self._beat, 0.25)
        # Before consuming, so that a worker with no models never takes a message meant for one that has them.
        while not self.runner.prepare():
            time.sleep(1)
        for follower in self.followers:
            follower.prepare()
        _repeat(self._sweep, 1 if broker.is_shared() else 0.05)
        quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
        app.Worker(hostname=self.heartbeat.name, queues=[self.queue.value], pool="solo", **quiet).start()
        self.heartbeat.stop()

    def _sweep(self) -> None:
        """Publish for work that no message announces: retries, lapsed leases, and all of it on memory://."""
        if time.monotonic() >= self.busy_until and self._has_work():
            self.busy_until = time.monotonic() + 5
            broker.publish(self.queue)

    def _has_work(self) -> bool:
        due = any(leases.due(each.rows()).exists() for each in (self.runner, *self.followers))
        return due or (isinstance(self.runner, PredictionRunner) and self.runner.is_behind())

    def _beat(self) -> None:
        if self.heartbeat.stalled:
            # A thread stuck inside a model cannot be interrupted. The parent starts a new process.
            logger.error("No progress on %s. Restarting.", self.heartbeat.lease)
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


def _repeat(action: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while True:
            try:
                action()
            except Exception as error:
                logger.warning("%s failed, and will be tried again: %s", action.__name__, error)
                close_old_connections()
                time.sleep(2)
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
