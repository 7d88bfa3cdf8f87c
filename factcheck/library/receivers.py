"""Keeps the inbox and the index in step with the checks."""

from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.dispatch import receiver

from factcheck.claims.models import Check
from factcheck.claims.signals import (
    checks_predicted,
    checks_ranked,
    checks_requeued,
    checks_submitted,
    verifier_ran,
)
from factcheck.library import entries, links, stories

if TYPE_CHECKING:
    from verifier.pipeline import Verifier


@receiver(checks_submitted)
def on_submitted(checks: list[Check], **_: Any) -> None:
    entries.enter([check.claim for check in checks])
    links.fetch_first(checks)


@receiver(checks_requeued)
def on_requeued(checks: QuerySet[Check], **_: Any) -> None:
    links.fetch_first(checks.filter(links.MAY_BE_LINKS).select_related("claim", "evidence"))


@receiver(checks_predicted)
def on_predicted(checks: list[Check], **_: Any) -> None:
    stories.give_head_start(checks)
    entries.note_predicted(checks)


@receiver(checks_ranked)
def on_ranked(checks: list[Check], **_: Any) -> None:
    stories.give_head_start(checks)


@receiver(verifier_ran)
def on_verifier_ran(verifier: "Verifier", checks: list[Check], **_: Any) -> None:
    from factcheck.library.shelves import keep_known_vectors

    keep_known_vectors(verifier, checks)
