from django.conf import settings
from django.db import models
from django.utils import timezone


class Import(models.Model):
    """One file brought into the desk."""

    name = models.CharField(max_length=255)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    private = models.BooleanField(default=False)
    licence = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name
