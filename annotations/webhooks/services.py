"""What admins can do to webhooks."""

from collections.abc import Collection
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotations.models import Delivery, Webhook, WebhookEvent
from annotations.webhooks import events
from factcheck.accounts import audit
from factcheck.accounts.models import Role, User
from factcheck.claims.jobs import broker, leases
from factcheck.claims.models import Job, Priority, Queue, Status

MAX_URL = 2000


def webhooks(user: User) -> QuerySet[Webhook]:
    """Each with how many messages are `waiting` and `failed`, and its `last_error`."""
    user.require(Role.ADMIN, "manage webhooks")
    troubled = Delivery.objects.filter(webhook=OuterRef("pk")).exclude(job__error="").order_by("-job")
    return Webhook.objects.order_by("pk").annotate(
        waiting=Count("deliveries", filter=Q(deliveries__job__status__in=[Status.QUEUED, Status.RUNNING])),
        failed=Count("deliveries", filter=Q(deliveries__job__status=Status.FAILED)),
        last_error=Subquery(troubled.values("job__error")[:1]),
    )


def find(user: User, webhook_id: int) -> Webhook:
    return get_object_or_404(webhooks(user), pk=webhook_id)


def add(user: User, url: str, chosen: Collection[str]) -> Webhook:
    user.require(Role.ADMIN, "manage webhooks")
    try:
        URLValidator(["http", "https"])(url if len(url) <= MAX_URL and url.isprintable() else "")
    except ValidationError:
        raise ValidationError({"url": "Give the receiver's whole address, starting with https://."}) from None
    if not (wanted := [event for event in WebhookEvent.values if event in chosen]):
        raise ValidationError({"events": "Choose at least one event."})
    webhook = Webhook.objects.create(url=url, events=wanted)
    audit.record(user, audit.Action.WEBHOOK, f"Added webhook {webhook.pk}, to {urlsplit(url).hostname}")
    return find(user, webhook.pk)


@transaction.atomic
def remove(user: User, webhook_id: int) -> None:
    webhook = find(user, webhook_id)
    Job.objects.filter(delivery__webhook=webhook).delete()
    webhook.delete()
    audit.record(user, audit.Action.WEBHOOK, f"Removed webhook {webhook_id}")


def pause(user: User, webhook_id: int) -> None:
    Webhook.objects.filter(pk=find(user, webhook_id).pk).update(paused=True)


@transaction.atomic
def resume(user: User, webhook_id: int) -> None:
    """Also sends the failed messages again."""
    webhook = find(user, webhook_id)
    Webhook.objects.filter(pk=webhook.pk).update(paused=False, failures=0)
    Job.objects.filter(delivery__webhook=webhook, status=Status.FAILED).update(
        **leases.afresh(Priority.BACKGROUND)
    )
    broker.announce(Queue.IO)


@transaction.atomic
def ping(user: User, webhook_id: int) -> None:
    if (webhook := find(user, webhook_id)).paused:
        raise ValidationError("This webhook is paused. Resume it first.")
    events.queue_message(webhook, "ping", {})


ACTIONS = {"ping": ping, "pause": pause, "resume": resume}
