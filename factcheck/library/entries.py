"""Puts claims and evidence in line for the index, and takes them out again."""

from collections.abc import Iterable, Sequence
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from factcheck.claims.jobs import broker, leases
from factcheck.claims.models import Check, Claim, Evidence, Priority, Queue
from factcheck.library import stories
from factcheck.library.models import Encoded, Entry, Match, Story
from verifier.store import digest

# Priorities between and after those of predictions. At an equal one, the prediction goes first.
SOON = Priority.PERSON + 5  # An upload that brought its own evidence.
AWAITED = SOON + 1  # Evidence in bulk, once a person's search has had to go without it.
LAST = Priority.BACKGROUND + 10  # Claims in bulk, once the evidence that they may match is in.
SEARCHED_AGAIN = 200
OPEN = (Story.Status.NEW, Story.Status.CHECKING)


def fingerprint(content: Claim | Evidence) -> str:
    return digest(content.text, content.ocr, content.image_id)


def enter(claims: Sequence[Claim]) -> None:
    """Give new claims a line in the inbox. They are indexed once the models have read their images."""
    if claims:
        made = Story.objects.bulk_create(stories.story_of(claim) for claim in claims)
        Entry.objects.bulk_create(
            Entry(claim=claim, story=story, due_at=None) for claim, story in zip(claims, made, strict=True)
        )


def entry_of(claim: Claim) -> Entry:
    """An imported claim has none until it is predicted or opened."""
    entries = Entry.objects.filter(claim=claim).select_related("story__verdict__author", "story__owner")
    if not (entry := entries.first()):
        with transaction.atomic():
            _enter_missing([claim.pk])
        entry = entries.get()
    entry.claim = claim
    return entry


def note_predicted(checks: Sequence[Check]) -> None:
    """Queue what is new or changed in these checks. It is read afresh, since the models add image text."""
    claims = _enter_missing([check.claim_id for check in checks])
    evidence = Evidence.objects.in_bulk({check.evidence_id for check in checks if check.evidence_id})
    Entry.objects.bulk_create(
        [Entry(evidence_id=pk, due_at=None) for pk in sorted(evidence)], ignore_conflicts=True
    )
    watched = [check for check in checks if check.priority == Priority.PERSON]
    soon = {check.evidence_id for check in watched}
    for entry in Entry.objects.filter(evidence__in=list(evidence)):
        priority = SOON - 1 if entry.evidence_id in soon else Priority.BACKGROUND
        queue_if_changed(entry, evidence[entry.evidence_id], priority)
    priorities = {check.claim_id: SOON if check.evidence_id else Priority.PERSON for check in watched}
    for entry in Entry.objects.filter(claim__in=list(claims)):
        assert entry.claim_id
        queue_if_changed(entry, claims[entry.claim_id], priorities.get(entry.claim_id, LAST))


def queue_if_changed(entry: Entry, content: Claim | Evidence, priority: int) -> None:
    if entry.fingerprint == (current := fingerprint(content)):
        return
    if entry.fingerprint:
        Encoded.objects.filter(entry=entry).delete()
        if isinstance(content, Claim):
            # Corrected words may no longer be a repeat. If they are, the search will say so again.
            _index_again(stories.detach(content, by_hand=False))
    Entry.objects.filter(pk=entry.pk).update(fingerprint=current, **leases.afresh(priority))


def queue(entries: QuerySet[Entry], priority: int) -> None:
    """Index or search again. A claim that the models have yet to read goes on waiting for them."""
    entries.exclude(fingerprint="").update(**leases.afresh(priority))
    broker.announce(Queue.MODELS)


def evidence_to_come() -> QuerySet[Entry]:
    return Entry.objects.filter(due_at__isnull=False, priority__lte=Priority.BACKGROUND, claim=None)


def search_again_once_indexed(entry: Entry) -> None:
    """For a search that ran too soon. If a person is waiting, the library goes ahead of any backlog."""
    if entry.priority == Priority.PERSON:
        evidence_to_come().filter(priority=Priority.BACKGROUND).update(priority=AWAITED)
        queue(Entry.objects.filter(pk=entry.pk), AWAITED + 1)
    elif entry.priority < LAST:
        queue(Entry.objects.filter(pk=entry.pk), LAST)


def search_open_claims_again() -> None:
    """New evidence may answer the newest claims that came without any."""
    without_evidence = Check.objects.filter(claim=OuterRef("claim"), evidence=None)
    waiting = Entry.objects.filter(Exists(without_evidence), story__status__in=OPEN, due_at=None)
    newest = waiting.order_by("-pk").values_list("pk", flat=True)[:SEARCHED_AGAIN]
    queue(Entry.objects.filter(pk__in=list(newest)), LAST)


@transaction.atomic
def split(claim: Claim) -> None:
    _index_again(stories.detach(claim, by_hand=True))


@transaction.atomic
def forget(content: Claim | Evidence) -> None:
    """Remove all that the library holds on a claim or a piece of evidence. Call it before deleting one.

    A claim's repeats keep their verdict. A picture's vector goes with its `Image`.
    """
    for name in content.captures.values_list("file", flat=True):
        transaction.on_commit(partial(default_storage.delete, name))
    content.captures.all().delete()
    if isinstance(content, Evidence):
        Entry.objects.filter(evidence=content).delete()
    elif Entry.objects.filter(claim=content).exists():
        _index_again(stories.remove(content))


def _index_again(claim_ids: Iterable[int]) -> None:
    """These may have been left out of the index as repeats of a claim that they are now parted from."""
    entries = Entry.objects.filter(claim__in=list(claim_ids))
    Encoded.objects.filter(entry__in=entries).delete()
    Match.objects.filter(entry__in=entries, other__claim__isnull=False).delete()
    queue(entries, SOON)


def _enter_missing(claim_ids: Sequence[int]) -> dict[int, Claim]:
    claims = {
        c.pk: c for c in Claim.objects.select_for_update(no_key=True).filter(pk__in=claim_ids).order_by("pk")
    }
    entered = set(Entry.objects.filter(claim__in=claim_ids).values_list("claim", flat=True))
    enter([claim for pk, claim in claims.items() if pk not in entered])
    return claims
