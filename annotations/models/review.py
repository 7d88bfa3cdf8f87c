from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from factcheck.claims.models import Check, Import, Prediction
from factcheck.claims.models.checks import LABELS


class Origin(models.TextChoices):
    REVIEW = "review"
    DECISION = "decision"  # An editor's answer to a disagreement.
    IMPORT = "import"
    RETRACTION = "retraction"


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def standing(self) -> "AnnotationQuerySet":
        """Those that were not undone."""
        # Not `retracts=None`, for which SQLite would walk that column's index through every annotation.
        return self.filter(retraction=None).exclude(origin=Origin.RETRACTION)


class Annotation(models.Model):
    """An answer to a check. Never changed: a change of mind adds a row, and so does undo."""

    for_check = models.ForeignKey(Check, models.CASCADE, related_name="annotations")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.REVIEW)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="annotations"
    )
    imported_from = models.ForeignKey(Import, models.PROTECT, null=True, related_name="annotations")
    retracts = models.OneToOneField("self", models.CASCADE, null=True, related_name="retraction")

    label = models.CharField(max_length=24, blank=True)
    image_relation = models.CharField(max_length=9, blank=True)  # Only beside `Refute`, which leaves it open.
    caption = models.CharField(max_length=14, blank=True)
    note = models.TextField(blank=True)
    # [start, end] of each deciding sentence, in code points of the evidence.
    marks = models.JSONField(default=list)
    # False for a note alone, or a caption alone beside evidence.
    is_answer = models.BooleanField(default=True)

    # The newest at the time, with the parts that figures over many annotations need copied here.
    prediction = models.ForeignKey(Prediction, models.SET_NULL, null=True, related_name="+")
    predicted_label = models.CharField(max_length=24, blank=True)
    confidence = models.FloatField(null=True)
    saw_prediction = models.BooleanField(default=False)  # Whether the author could have.
    saw_answers = models.BooleanField(default=False)  # Likewise, another person's answer.
    blind_sample = models.BooleanField(default=False)
    seconds = models.FloatField(null=True)
    request_key = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(label__in=["", *LABELS]), name="annotation_label_is_known"),
            models.CheckConstraint(
                condition=Q(author__isnull=False) | Q(origin__in=[Origin.IMPORT, Origin.RETRACTION]),
                name="review_has_an_author",
            ),
        ]
        indexes = [models.Index("created_at", condition=Q(author__isnull=False), name="reviews_by_time")]

    def __str__(self) -> str:
        return f"{self.author or self.origin}: {self.label or self.caption}"

    @property
    def marked_sentences(self) -> list[str]:
        evidence = self.for_check.evidence if self.marks else None
        return [evidence.text[start:end] for start, end in self.marks] if evidence else []


class Exposure(models.Model):
    """This person was shown something that a blind or a second reviewer must not have seen."""

    class Kind(models.TextChoices):
        PREDICTION = "prediction"
        ANSWERS = "answers"

    for_check = models.ForeignKey(Check, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint("for_check", "user", "kind", name="exposure_is_recorded_once")]

    def __str__(self) -> str:
        return f"{self.user} saw the {self.kind} of check {self.for_check_id}"


class Skip(models.Model):
    """The queue no longer offers this check to this reviewer."""

    for_check = models.ForeignKey(Check, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("for_check", "user", name="skip_is_recorded_once")]

    def __str__(self) -> str:
        return f"{self.user} skipped check {self.for_check_id}"


class Turn(models.Model):
    """How many checks a reviewer has been served, which paces the blind ones among them."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    served = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.user}: {self.served}"
