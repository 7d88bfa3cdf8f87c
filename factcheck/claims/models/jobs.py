from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    MODELS = "models"
    IO = "io"
    TRAIN = "train"


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Priority(models.IntegerChoices):
    PERSON = 0  # Someone is watching the page.
    BULK = 10
    BACKGROUND = 20


class Leasable(models.Model):
    """A row that a worker leases, runs and finishes."""

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.BULK)
    # When a worker may next take the row: while it runs, the end of its lease. Null if none should.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_token = models.CharField(max_length=32, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True


class Job(Leasable):
    """Any background work other than a prediction. `kind` names its handler."""

    queue = models.CharField(max_length=8, choices=Queue)
    kind = models.CharField(max_length=40)
    arguments = models.JSONField(default=dict)
    message = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(null=True)
    cancelled = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                "queue", "priority", "id", condition=models.Q(due_at__isnull=False), name="jobs_to_run"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Worker(models.Model):
    """A worker process's last sign of life, and what it was doing."""

    class State(models.TextChoices):
        LOADING = "loading"
        READY = "ready"
        BLOCKED = "blocked"

    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=8, choices=Queue)
    state = models.CharField(max_length=8, choices=State)
    message = models.TextField(blank=True)
    progress = models.FloatField(null=True)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
