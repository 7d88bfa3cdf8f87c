"""Send one message, signed as the Standard Webhooks specification says."""

import base64
import hmac
import time

from django.db.models import F
from django.utils import timezone

from annotations.models import Delivery, Webhook
from factcheck.claims.jobs.handlers import JobFailed, Run, TryLater, handler
from factcheck.claims.jobs.leases import MAX_ATTEMPTS
from factcheck.files import fetch

# Otherwise a dead receiver would hold the worker for a timeout on every check of a large import.
PAUSE_AFTER = 10


@handler("webhook", first_wait=60)
def deliver(run: Run) -> None:
    if not (delivery := Delivery.objects.select_related("webhook").filter(job=run.job).first()):
        return
    if delivery.webhook.paused:
        raise JobFailed("The webhook was paused.")
    webhook = Webhook.objects.filter(pk=delivery.webhook_id)
    try:
        fetch.post(delivery.webhook.url, delivery.body.encode(), _headers(delivery))
    except fetch.FetchError as error:
        if error.temporary and run.job.attempts < MAX_ATTEMPTS:
            raise TryLater(str(error)) from error
        webhook.update(failures=F("failures") + 1)
        webhook.filter(failures__gte=PAUSE_AFTER).update(paused=True)
        raise JobFailed(str(error)) from error
    webhook.update(failures=0, delivered_at=timezone.now())
    run.job.delete()


def _headers(delivery: Delivery) -> dict[str, str]:
    now = str(int(time.time()))
    key = base64.b64decode(delivery.webhook.secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{delivery.pk}.{now}.{delivery.body}".encode(), "sha256")
    return {
        "Content-Type": "application/json",
        "Webhook-Id": delivery.pk,
        "Webhook-Timestamp": now,
        "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
    }
