"""A label given while a linked picture was missing must not come to mean that the pictures differ."""

from typing import Any

from django.dispatch import receiver

from annotations import settlement
from annotations.models import Annotation, Origin
from factcheck.claims.image_links import pictures_fetched
from factcheck.claims.models import Check, Event
from verifier.labels import Label

REASON = "fetched a linked image, so a label that was given without it needs another look"


@receiver(pictures_fetched)
def reopen(check_ids: list[int], **_: Any) -> None:
    stale = Annotation.objects.standing().filter(
        for_check__in=check_ids,
        for_check__claim__image__isnull=False,
        for_check__evidence__image__isnull=False,
        origin__in=[Origin.REVIEW, Origin.DECISION],
        label__in=[Label.SUPPORT_TEXT, Label.INSUFFICIENT_TEXT],
    )
    for check in Check.objects.filter(pk__in=stale.values("for_check")).select_for_update():
        for annotation in stale.filter(for_check=check):
            check.annotations.create(origin=Origin.RETRACTION, retracts=annotation, is_answer=False)
        Event.objects.create(for_check=check, description=REASON)
        settlement.settle(check)
