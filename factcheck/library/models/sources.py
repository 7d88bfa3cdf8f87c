from django.conf import settings
from django.db import models
from django.utils import timezone

from factcheck.claims.models import Claim, Evidence, Job, Status


class Source(models.Model):
    """A file, link or feed that evidence was taken from."""

    class Kind(models.TextChoices):
        FILE = "file"
        LINK = "link"
        FEED = "feed"

    kind = models.CharField(max_length=4, choices=Kind)
    name = models.TextField()  # A file's name, or the address.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # The job that reads it. A feed has one waiting for as long as it is subscribed to.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    read_at = models.DateTimeField(null=True)
    added = models.PositiveIntegerField(default=0)
    known = models.PositiveIntegerField(default=0)
    bad = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # The first bad rows, each with `where` and `cause`.
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def failure(self) -> str:
        return self.error or (self.job.error if self.job and self.job.status == Status.FAILED else "")

    @property
    def is_waiting(self) -> bool:
        return self.read_at is None and self.job is not None and not self.failure

    @property
    def summary(self) -> str:
        sentences = [f"Added {self.added:,} {'item' if self.added == 1 else 'items'} to the library."]
        if self.known and self.kind != self.Kind.FEED:
            sentences.append(f"{self.known:,} {'was' if self.known == 1 else 'were'} there already.")
        if self.bad:
            sentences.append(f"{self.bad:,} could not be read.")
        return " ".join(sentences)

    @property
    def advice(self) -> str:
        """Goes with the list of `problems`."""
        shown = len(self.problems)
        listed = f"The first {shown} problems" if self.bad > shown else "What was left out"
        again = " Fix the file and add it again: nothing is stored twice." * (self.kind == self.Kind.FILE)
        return f"{listed}.{again}"


class Capture(models.Model):
    """A link's content exactly as it was fetched, since pages change and vanish."""

    url = models.TextField()
    claim = models.ForeignKey(Claim, models.CASCADE, null=True, related_name="captures")
    evidence = models.ForeignKey(Evidence, models.CASCADE, null=True, related_name="captures")
    file = models.CharField(max_length=100)
    published_on = models.DateField(null=True)
    fetched_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.url

    @property
    def suffix(self) -> str:
        return self.file.rpartition(".")[2]
