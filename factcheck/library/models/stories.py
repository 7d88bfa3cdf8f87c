from django.conf import settings
from django.db import models
from django.utils import timezone

from factcheck.claims.models import Claim


class Verdict(models.Model):
    """An editor's conclusion. Never changed: a change of mind adds a row."""

    class Value(models.TextChoices):
        TRUE = "true", "True"
        MOSTLY_TRUE = "mostly_true", "Mostly true"
        MISSING_CONTEXT = "missing_context", "Missing context"
        MOSTLY_FALSE = "mostly_false", "Mostly false"
        FALSE = "false", "False"
        UNPROVEN = "unproven", "Unproven"

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="verdicts")  # The one it was written on.
    value = models.CharField(max_length=15, choices=Value)
    wording = models.TextField()  # The claim, as it is to be published.
    rationale = models.TextField()
    url = models.TextField(blank=True)  # Of the published article.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_value_display()

    @property
    def tone(self) -> str:
        return {"true": "support", "false": "refute"}.get(self.value.removeprefix("mostly_"), "insufficient")


class Story(models.Model):
    """A claim together with its repeats: one line of the inbox."""

    class Status(models.TextChoices):
        NEW = "new", "New"
        CHECKING = "checking", "Being checked"
        NOT_CHECKABLE = "not_checkable", "Not checkable"
        CLOSED = "closed", "Closed"

    lead = models.ForeignKey(Claim, models.PROTECT, related_name="+")  # The first to come in.
    count = models.PositiveIntegerField(default=1)
    last_at = models.DateTimeField()
    heat = models.FloatField()  # See `stories.heat_of`.
    status = models.CharField(max_length=13, choices=Status, default=Status.NEW)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    verdict = models.ForeignKey(Verdict, models.SET_NULL, null=True, related_name="+")
    # A person split it, so search never again moves it into another.
    split = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index("heat", "id", name="stories_by_heat")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(status="closed", verdict__isnull=False)
                | (~models.Q(status="closed") & models.Q(verdict__isnull=True)),
                name="story_is_closed_by_a_verdict",
            )
        ]

    def __str__(self) -> str:
        return f"Story {self.pk}"
