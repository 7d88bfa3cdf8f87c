from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from factcheck.claims.models.jobs import Job, Status

# A command that has saved nothing for this long was killed.
SILENCE = timedelta(minutes=10)


class Import(models.Model):
    """One file brought into the desk."""

    class State(models.TextChoices):
        DRAFT = "draft", "Not started"
        RUNNING = "running", "Importing"
        DONE = "done", "Done"
        CANCELLED = "cancelled", "Cancelled"
        FAILED = "failed", "Stopped"

    name = models.CharField(max_length=255)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    private = models.BooleanField(default=False)
    licence = models.CharField(max_length=200, blank=True)

    # An uploaded file is kept only until its rows are in.
    upload = models.CharField(max_length=100, blank=True)
    uploaded_as = models.CharField(max_length=255, blank=True)
    format = models.CharField(max_length=20, blank=True)
    mapping = models.JSONField(default=dict)  # Corrections to the guessed columns.

    state = models.CharField(max_length=9, choices=State, default=State.DONE)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    notes = models.JSONField(default=list)

    total = models.PositiveIntegerField(null=True)
    rows_read = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    labelled = models.PositiveIntegerField(default=0)  # Checks that were here, and gained the file's label.
    bad = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # The first bad rows, each with `where`, `id` and `cause`.
    bad_rows_file = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def status(self) -> "Import.State":
        """The state, allowing for a run that ended without saying so."""
        if self.state == self.State.RUNNING:
            died = (
                self.job.status == Status.FAILED if self.job else self.updated_at < timezone.now() - SILENCE
            )
            return self.State.FAILED if died else self.State.RUNNING
        return self.State(self.state)

    @property
    def failure(self) -> str:
        if self.status != self.State.FAILED:
            return ""
        return self.error or (self.job.error if self.job else "") or "The command was interrupted."

    @property
    def repeated(self) -> int:
        return max(0, self.rows_read - self.added - self.bad)

    @property
    def summary(self) -> str:
        def some(count: int, one: str, many: str) -> str:
            return f"{count:,} {one if count == 1 else many}"

        sentences = [
            f"Added {some(self.added, 'check', 'checks')}." if self.added else "No checks were added."
        ]
        if self.repeated:
            sentences.append(f"{some(self.repeated, 'row was', 'rows were')} already on the desk.")
        if self.labelled:
            sentences.append(f"{some(self.labelled, 'check', 'checks')} gained a label from this file.")
        if self.bad:
            sentences.append(f"{some(self.bad, 'row', 'rows')} could not be imported.")
        return " ".join(sentences)
