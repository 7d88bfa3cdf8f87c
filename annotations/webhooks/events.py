"""Queue a message for each webhook, in the transaction that makes the change."""

import json
from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from annotations import visibility
from annotations.models import Delivery, Webhook, WebhookEvent
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Check, Priority
from factcheck.claims.signals import checks_predicted, final_label_changed


@receiver(checks_predicted)
def on_prediction(checks: Sequence[Check], **_: Any) -> None:
    _announce(WebhookEvent.PREDICTED, checks)


@receiver(final_label_changed)
def on_final_label(check: Check, **_: Any) -> None:
    _announce(WebhookEvent.LABELLED, [check])


def queue_message(webhook: Webhook, event: str, data: dict[str, Any], check: Check | None = None) -> None:
    body = json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})
    # Behind imports and exports, which someone is waiting for.
    job = handlers.enqueue("webhook", priority=Priority.BACKGROUND)
    Delivery.objects.create(webhook=webhook, for_check=check, job=job, body=body)


def _announce(event: WebhookEvent, checks: Sequence[Check]) -> None:
    for webhook in Webhook.objects.filter(paused=False):
        for check in checks if event in webhook.events else ():
            queue_message(webhook, event, _describe(visibility.to_anyone(check)), check)


def _describe(seen: visibility.Seen) -> dict[str, Any]:
    """No text of the claim, and nothing that is hidden from any reviewer: they may all read the receiver."""
    prediction = {"label": seen.predicted_label or None, "confidence": seen.confidence}
    return {
        "id": seen.check.pk,
        "external_id": seen.check.external_id,
        "prediction": prediction if seen.sees_prediction and seen.check.prediction_id else None,
        "final_label": seen.final_label or None,
        "final_caption": seen.final_caption or None,
        "review": seen.check.review_state,
        "withheld": not (seen.sees_prediction and seen.sees_answers),
    }
