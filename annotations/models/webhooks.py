import base64
import secrets

from django.db import models
from django.utils import timezone

from factcheck.claims.models import Check, Job


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


class WebhookEvent(models.TextChoices):
    PREDICTED = "check.predicted", "A prediction is finished"
    LABELLED = "check.labelled", "A final label is given, changed or suspended"


class Webhook(models.Model):
    """An address that is told of events."""

    url = models.URLField(max_length=2000)
    events = models.JSONField()
    secret = models.CharField(max_length=64, default=new_secret)  # Signing needs it, so it is no digest.
    paused = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)  # Messages given up on since the last that arrived.
    delivered_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """A message that has not arrived yet. Its job says how the sending goes."""

    id = models.CharField(max_length=36, primary_key=True, default=new_message_id)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    for_check = models.ForeignKey(Check, models.CASCADE, null=True, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="delivery")
    body = models.TextField()

    def __str__(self) -> str:
        return self.id
