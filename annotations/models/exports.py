from functools import partial
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from factcheck.claims.models import Check, Job, Status


class Split(models.TextChoices):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"
    EXCLUDED = "excluded"  # It shares something with two of the others.


class Placement(models.Model):
    """The split that a check was given, with the fingerprints that tie other checks to it."""

    for_check = models.OneToOneField(Check, models.CASCADE, primary_key=True, related_name="placement")
    split = models.CharField(max_length=10, choices=Split)
    keys = models.TextField()  # Separated by spaces.
    pictures = models.PositiveSmallIntegerField()  # How many it had then. A linked one may come later.

    def __str__(self) -> str:
        return f"Check {self.for_check_id}: {self.split}"


class Export(models.Model):
    """A file that the desk keeps for download. With a name it is a dataset version, and is kept for good."""

    name = models.CharField(max_length=80, blank=True)
    format = models.CharField(max_length=16)
    options = models.JSONField(default=dict)
    checks = models.ManyToManyField(Check, related_name="exports")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    file = models.CharField(max_length=200, blank=True)  # Its name in the storage, once it is whole.
    size = models.BigIntegerField(null=True)
    sha256 = models.CharField(max_length=64, blank=True)
    rows = models.PositiveIntegerField(null=True)
    withdrawn = models.CharField(max_length=200, blank=True)  # Why its file is gone.

    class Meta:
        constraints = [
            models.UniqueConstraint("name", condition=~Q(name=""), name="dataset_name_is_used_once"),
        ]

    def __str__(self) -> str:
        return self.name or f"Export {self.pk}"

    @property
    def status(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        if self.file:
            return Status.DONE
        return self.job.status if self.job else Status.RUNNING

    @property
    def filename(self) -> str:
        return self.file.rpartition("/")[2]

    def withdraw(self, reason: str) -> None:
        """Delete the file. The name and the checksum stay on record."""
        with transaction.atomic():
            if name := Export.objects.select_for_update().get(pk=self.pk).file:
                transaction.on_commit(partial(default_storage.delete, name))
            self.file, self.withdrawn = "", reason
            self.save(update_fields=["file", "withdrawn"])


@receiver(pre_delete, sender=Check)
def withdraw_exports_that_hold(instance: Check, **_: Any) -> None:
    for export in instance.exports.filter(withdrawn=""):
        export.withdraw("It held a claim that was erased.")
