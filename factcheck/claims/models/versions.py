from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class ModelVersion(models.Model):
    """A trained model that the desk keeps. Its files never change. The shipped model has no row."""

    class Kind(models.TextChoices):
        HEAD = "head", "Refitted head"
        TUNED = "tuned", "Fine-tuned"
        SYSTEM = "system", "Published system"

    class Origin(models.TextChoices):
        ASKED = "asked"
        AUTOMATIC = "automatic"
        UPLOADED = "uploaded"

    kind = models.CharField(max_length=6, choices=Kind)
    origin = models.CharField(max_length=9, choices=Origin)
    files = models.JSONField()  # Each file's SHA-256, by name.
    size = models.BigIntegerField()
    profile = models.CharField(max_length=20, blank=True)
    options = models.JSONField(default=dict)
    data_version = models.CharField(max_length=16, blank=True)  # Of the checks and labels that it learnt.
    labels = models.PositiveIntegerField(null=True)
    curve = models.JSONField(default=list)  # [labels, macro-F1] pairs.
    # The version whose fine-tuned layers it shares, and the checks whose text those layers read.
    base = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    tuned_on = models.JSONField(default=list)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # Its latest comparison, and with which version. Null until a worker has loaded and scored it.
    comparison = models.JSONField(null=True)
    baseline = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    answers = models.JSONField(default=dict)  # By check, where it took the networks to get them.
    error = models.TextField(blank=True)  # Why a worker last failed to load it.

    def __str__(self) -> str:
        return f"Version {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])


class Promotion(models.Model):
    """The latest that was not rolled back names the active model."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="promotions")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    rolled_back_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Promotion of version {self.version_id}"
