import random
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from factcheck.claims.models.content import Claim, Evidence
from factcheck.claims.models.imports import Import
from factcheck.claims.models.jobs import Leasable
from factcheck.paths import path_of
from verifier.labels import Label

LABELS = [label.value for label in Label]
IN_QUEUE = Q(awaits_review=True, archived=False)


def draw() -> float:
    return random.random()


class ReviewState(models.TextChoices):
    OPEN = "open", "Not reviewed"
    SECOND = "second", "Awaits a second opinion"
    DISPUTED = "disputed", "Disputed"
    SETTLED = "settled", "Settled"


class Check(Leasable):
    """One claim set against one piece of evidence, or none. The row is also its prediction job."""

    class Pairing(models.TextChoices):
        SUBMITTED = "submitted"
        IMPORTED = "imported"
        FOUND = "found"  # By the desk's search.
        CHOSEN = "chosen"  # By a person, for a claim that was already here.

    claim = models.ForeignKey(Claim, models.PROTECT, related_name="checks")
    evidence = models.ForeignKey(Evidence, models.PROTECT, null=True, related_name="checks")
    pairing = models.CharField(max_length=12, choices=Pairing, default=Pairing.SUBMITTED)
    external_id = models.TextField(blank=True)
    imported_from = models.ForeignKey(Import, models.PROTECT, null=True, related_name="checks")
    # Of an imported row's id and content.
    row_digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    created_at = models.DateTimeField(default=timezone.now)
    urgent = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )

    # The newest prediction, with the parts that lists and the queue need copied here to be indexed.
    prediction = models.ForeignKey("Prediction", models.SET_NULL, null=True, related_name="+")
    predicted_by = models.ForeignKey(
        "ModelVersion", models.PROTECT, null=True, related_name="+", db_index=False
    )
    predicted_label = models.CharField(max_length=24, blank=True)
    confidence = models.FloatField(null=True)
    review_rank = models.FloatField(null=True)  # Lowest is reviewed first. Null until predicted.

    # What the annotations settle on. Only `annotations.settlement` works these out.
    review_state = models.CharField(max_length=8, choices=ReviewState, default=ReviewState.OPEN)
    awaits_review = models.BooleanField(default=True)
    final_label = models.CharField(max_length=24, blank=True)
    final_image_relation = models.CharField(max_length=9, blank=True)
    final_caption = models.CharField(max_length=14, blank=True)

    # A check is in the blind or second-opinion sample when its draw falls below that share.
    blind_draw = models.FloatField(default=draw)
    second_draw = models.FloatField(default=draw)
    leased_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    leased_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(final_label__in=["", *LABELS]), name="check_final_label_is_known"
            ),
        ]
        indexes = [
            models.Index("priority", "id", condition=Q(due_at__isnull=False), name="checks_to_predict"),
            models.Index("review_rank", "id", condition=IN_QUEUE, name="queue_by_rank"),
            models.Index(
                "blind_draw", condition=IN_QUEUE & Q(review_rank__isnull=False), name="queue_by_draw"
            ),
            models.Index("id", condition=IN_QUEUE & Q(urgent=True), name="queue_urgent"),
            models.Index("leased_to", condition=Q(leased_to__isnull=False), name="checks_by_lease"),
            models.Index("assignee", "id", condition=Q(assignee__isnull=False), name="checks_by_assignee"),
            models.Index(
                "confidence", "id", condition=Q(confidence__isnull=False), name="checks_by_confidence"
            ),
            models.Index("review_state", "id", name="checks_by_review_state"),
            # Labels are counted from this one alone.
            models.Index(
                "review_state",
                "archived",
                "final_label",
                "final_caption",
                "prediction",
                name="checks_by_outcome",
            ),
            # For counting: its equal keys lie in the table's order, and those of queue_by_rank at random.
            models.Index("review_state", "predicted_by", condition=IN_QUEUE, name="queue_by_state"),
            models.Index("status", "id", name="checks_by_status"),
            models.Index("id", condition=Q(archived=True), name="checks_archived"),
            models.Index("id", condition=Q(urgent=True), name="checks_urgent"),
        ]

    def __str__(self) -> str:
        return f"Check {self.pk}"

    def get_absolute_url(self) -> str:
        return path_of("check", self.pk)

    @property
    def is_reviewable(self) -> bool:
        """Whether there is anything to label: a text relation, or at least a caption."""
        return self.evidence_id is not None or self.claim.is_captioned

    @property
    def has_both_pictures(self) -> bool:
        return bool(self.claim.image_id and self.evidence and self.evidence.image_id)

    @property
    def in_blind_sample(self) -> bool:
        return self.blind_draw < settings.BLIND_SHARE

    @property
    def in_second_sample(self) -> bool:
        return self.second_draw < settings.SECOND_OPINION_SHARE


class Prediction(models.Model):
    """A model version's answer to a check. Never changed: a new run adds a row."""

    # Not `check`, which Django keeps for a method of every model.
    for_check = models.ForeignKey(Check, models.CASCADE, related_name="predictions")
    model_version = models.CharField(max_length=200)
    # Null for the shipped model.
    made_by = models.ForeignKey("ModelVersion", models.PROTECT, null=True, related_name="+", db_index=False)
    label = models.CharField(max_length=24, blank=True)
    confidence = models.FloatField(null=True)
    probabilities = models.JSONField(default=dict)
    signals = models.JSONField(default=dict)  # The other fields of `verifier.types.Result`.
    features = models.JSONField(default=dict)
    feature_version = models.CharField(max_length=40, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.model_version}: {self.label or 'no label'}"

    @cached_property
    def said(self) -> SimpleNamespace:
        """The signals, as attributes."""
        return SimpleNamespace(**self.signals)

    @property
    def findings(self) -> list[dict[str, Any]]:
        return self.signals.get("findings", [])

    @property
    def passage(self) -> str:
        return self.findings[0]["passage"] if self.findings else ""


class Event(models.Model):
    """Something done to a check, other than predicting or labelling it."""

    for_check = models.ForeignKey(Check, models.CASCADE, related_name="events")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    description = models.TextField()  # Follows the actor's name: "tagged it flood".
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.description
