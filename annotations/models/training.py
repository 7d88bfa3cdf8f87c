from django.db import models

from factcheck.claims.models import Check


class TrainingPolicy(models.Model):
    """There is one row. Whoever changes the active model holds its lock."""

    auto_train = models.BooleanField(default=True)
    auto_promote = models.BooleanField(default=False)
    labels_last_time = models.PositiveIntegerField(default=0)
    front = models.JSONField(default=list)  # The checks that were last moved to the front of the queue.

    def __str__(self) -> str:
        return "Training policy"

    @classmethod
    def current(cls) -> "TrainingPolicy":
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "TrainingPolicy":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]


class Doubt(models.Model):
    """A final label that a head fitted without it finds unlikely."""

    for_check = models.OneToOneField(Check, models.CASCADE, primary_key=True, related_name="doubt")
    # The check's outcome then. The doubt lapses when that changes.
    final_label = models.CharField(max_length=24, blank=True)
    final_caption = models.CharField(max_length=14, blank=True)
    final_image_relation = models.CharField(max_length=9, blank=True)
    given = models.CharField(max_length=14)  # The doubted answer, on the text, the pictures or the caption.
    chance = models.FloatField()
    likeliest = models.CharField(max_length=14)
    kept = models.BooleanField(default=False)  # Someone looked again, and stood by the label.

    def __str__(self) -> str:
        return f"Check {self.for_check_id}: {self.given} or {self.likeliest}"
