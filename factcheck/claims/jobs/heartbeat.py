"""A worker's sign of life, which pages read to say why a check is waiting."""

import os
import socket
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from factcheck.claims.jobs import leases
from factcheck.claims.models import Queue, Worker

SILENCE = timedelta(seconds=15)


def live_workers(queue: Queue) -> QuerySet[Worker]:
    return Worker.objects.filter(queue=queue, seen_at__gte=timezone.now() - SILENCE)


class Heartbeat:
    """The working thread says what it is doing, and another thread calls `beat` to record it."""

    def __init__(self, queue: Queue) -> None:
        self.name = f"{queue}@{socket.gethostname()}:{os.getpid()}"
        self.queue = queue
        self.lease: leases.Lease[Any] | None = None
        self.recorded: tuple[str, str, float | None] | None = None
        self.recorded_at = 0.0
        self.report(Worker.State.LOADING, "Starting")

    def report(self, state: Worker.State, message: str = "", progress: float | None = None) -> None:
        self.status = (state, message, progress)
        self.advance()

    def advance(self) -> None:
        """Note that the work in hand is moving."""
        self.advanced_at = time.monotonic()

    def hold(self, lease: leases.Lease[Any] | None) -> None:
        self.advance()
        self.lease = lease

    @property
    def stalled(self) -> bool:
        return self.lease is not None and time.monotonic() - self.advanced_at > settings.JOB_STALL_SECONDS

    def beat(self) -> None:
        pause = min(4, settings.JOB_LEASE_SECONDS / 4) if self.status == self.recorded else 0.5
        if time.monotonic() - self.recorded_at >= pause:
            self.record()

    def record(self) -> None:
        status = self.status
        if lease := self.lease:
            lease.renew()
        state, message, progress = status
        Worker(name=self.name, queue=self.queue, state=state, message=message, progress=progress).save()
        self.recorded, self.recorded_at = status, time.monotonic()

    def stop(self) -> None:
        if lease := self.lease:
            leases.give_back(lease.held())
        Worker.objects.filter(name=self.name).delete()
        Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
