"""Background jobs. An app's `tasks` module registers a handler, and a service calls `enqueue`."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from factcheck.claims.jobs import broker, leases
from factcheck.claims.jobs.heartbeat import Heartbeat
from factcheck.claims.models import Job, Priority, Queue, Status, Worker

Function = TypeVar("Function", bound=Callable[..., None])


class JobFailed(Exception):
    """Trying again would not help. The message is shown to people."""


class TryLater(Exception):
    """An expected, passing fault. Any other exception is retried too, but logged as a bug."""


class Cancelled(JobFailed):
    pass


@dataclass(frozen=True, slots=True)
class Handler:
    function: Callable[..., None]
    first_wait: float


HANDLERS: dict[str, Handler] = {}


def handler(kind: str, *, first_wait: float = 1) -> Callable[[Function], Function]:
    """Register `function(run, **arguments)`, which must be safe to run twice."""

    def register(function: Function) -> Function:
        HANDLERS[kind] = Handler(function, first_wait)
        return function

    return register


def enqueue(
    kind: str,
    *,
    queue: Queue = Queue.IO,
    priority: Priority = Priority.BULK,
    wait: float = 0,
    **arguments: Any,
) -> Job:
    due_at = timezone.now() + timedelta(seconds=wait)
    job = Job.objects.create(kind=kind, queue=queue, priority=priority, due_at=due_at, arguments=arguments)
    broker.announce(queue)
    return job


def cancel(job_id: int) -> None:
    """A running job stops when it next reports progress."""
    unfinished = Job.objects.filter(pk=job_id, status__in=[Status.QUEUED, Status.RUNNING])
    unfinished.update(cancelled=True, status=Status.FAILED, due_at=None, lease_token="", error="Cancelled.")


class Run:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, job: Job, lease: leases.Lease[Job], heartbeat: Heartbeat) -> None:
        self.job, self.lease, self.heartbeat = job, lease, heartbeat
        self.reported_at = 0.0

    def progress(self, message: str, fraction: float | None = None) -> None:
        """Call this often. It raises Cancelled once the job is cancelled or another worker has it."""
        self.heartbeat.advance()
        if time.monotonic() - self.reported_at > 0.4:
            self.reported_at = time.monotonic()
            if not self.lease.held().update(message=message[:200], progress=fraction):
                raise Cancelled


class JobRunner:
    def __init__(self, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat
        autodiscover_modules("tasks")

    def rows(self) -> QuerySet[Job]:
        return Job.objects.filter(queue=self.heartbeat.queue)

    def prepare(self) -> bool:
        self.heartbeat.report(Worker.State.READY)
        return True

    @property
    def batch_size(self) -> int:
        return 1

    def run(self, lease: leases.Lease[Job]) -> None:
        job = Job.objects.get(pk=lease.ids[0])
        registered = HANDLERS[job.kind]
        try:
            registered.function(Run(job, lease, self.heartbeat), **job.arguments)
        except JobFailed as error:
            lease.fail(job.pk, str(error))
        except TryLater as error:
            lease.retry(str(error), first_wait=registered.first_wait)
        else:
            lease.finish()
