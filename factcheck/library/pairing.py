"""Sets further evidence against a claim, which makes a further check."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotations.exports.selection import PRIVATE
from factcheck.accounts.models import User
from factcheck.claims import search
from factcheck.claims.jobs import broker
from factcheck.claims.models import Check, Claim, Evidence, Priority, Queue

USES = Check.objects.filter(evidence=OuterRef("pk"))


def open_to(user: User | None) -> Q:
    """Evidence that this person may see. A submitter sees the library proper, and what is on their claims."""
    if user is None or user.is_reviewer:
        return Q()
    return Q(entry__source__isnull=False, entry__withdrawn=False) | Q(
        Exists(USES.filter(claim__submitter=user))
    )


def shareable() -> Q:
    """Evidence that came only with private claims must not reach a dataset through another claim."""
    return Q(entry__source__isnull=False) | Q(Exists(USES.exclude(PRIVATE)))


@transaction.atomic
def pair(claim: Claim, evidence: Evidence, pairing: Check.Pairing, priority: Priority) -> tuple[Check, bool]:
    """Return the check of this pair, and whether it is new."""
    Claim.objects.select_for_update(no_key=True).get(pk=claim.pk)
    if check := claim.checks.filter(evidence=evidence).first():
        return check, False
    first = claim.checks.earliest("pk")
    check = Check.objects.create(
        claim=claim,
        evidence=evidence,
        pairing=pairing,
        priority=priority,
        urgent=first.urgent,
        archived=first.archived,
        imported_from_id=first.imported_from_id,  # Which says whether the claim is private, and its licence.
    )
    search.index(Check.objects.filter(pk=check.pk))
    broker.announce(Queue.MODELS)
    return check, True
