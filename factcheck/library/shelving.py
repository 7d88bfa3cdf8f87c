"""Stores documents in the library."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from itertools import islice

from django.db import transaction
from django.utils import timezone

from factcheck.claims import bulk, evidence_store, image_store
from factcheck.claims.jobs import broker, handlers
from factcheck.claims.models import Evidence, Image, Priority, Queue
from factcheck.documents.document import Document, Problem
from factcheck.files.rows import ImageLink, link_of
from factcheck.library import entries
from factcheck.library.models import Entry, Revision, Source
from verifier.images import ImageError

CHUNK = 500
PROBLEMS_KEPT = 100


def shelve(
    source: Source, items: Iterable[Document | Problem], progress: Callable[[str], None] = lambda _: None
) -> list[int]:
    """Add what the library lacks, and return the ids of all of it. The counts are saved in `source`."""
    items, ids, added = iter(items), [], source.added
    while chunk := list(islice(items, CHUNK)):
        drafts = []
        for item in chunk:
            progress(source.summary)
            if isinstance(draft := _draft(item), Evidence):
                drafts.append(draft)
            else:
                source.bad += 1
                source.problems += [asdict(draft)][: PROBLEMS_KEPT - len(source.problems)]
        ids += _store(source, drafts)
    source.read_at, source.error = timezone.now(), ""
    source.save(update_fields=["read_at", "error"])
    if source.added > added:
        entries.search_open_claims_again()
    return ids


def evidence_of(document: Document, image: Image | None = None) -> Evidence:
    """An unsaved row."""
    evidence = Evidence(
        text=document.text,
        image=image,
        image_link=link_of(document.image),
        ocr=document.ocr,
        title=document.title,
        link=document.link,
        publisher=document.publisher,
        published_on=document.published_on,
        rating=document.rating,
    )
    evidence.digest = evidence.content_digest()
    return evidence


def keep_image(data: bytes) -> Image:
    return image_store.keep(image_store.inspect(data), data)


def _draft(item: Document | Problem) -> Evidence | Problem:
    if isinstance(item, Problem):
        return item
    if item.refusal:
        return Problem(item.where, item.refusal)
    try:
        in_hand = item.image and not isinstance(item.image, ImageLink)
        return evidence_of(item, keep_image(item.image.read()) if item.image and in_hand else None)
    except ImageError as error:
        return Problem(item.where, str(error))


@transaction.atomic
def _store(source: Source, drafts: Sequence[Evidence]) -> list[int]:
    Revision.take()
    by_digest = {draft.digest: draft for draft in drafts}
    ids, new = evidence_store.keep_all(drafts)

    present = Entry.objects.filter(evidence__in=list(ids.values()))
    entered = set(present.values_list("evidence", flat=True))
    rows = [
        {
            "evidence_id": pk,
            "source_id": source.pk,
            "fingerprint": entries.fingerprint(by_digest[digest]),
            "priority": Priority.BACKGROUND.value,
        }
        for digest, pk in ids.items()
        if pk not in entered
    ]
    added = present.filter(source=None).update(source=source) + len(bulk.insert(Entry, rows))
    for draft in new:
        if draft.image_link:
            handlers.enqueue("library_image", priority=Priority.BACKGROUND, evidence_id=ids[draft.digest])
    source.added, source.known = source.added + added, source.known + len(drafts) - added
    source.save(update_fields=["added", "known", "bad", "problems"])
    broker.announce(Queue.MODELS)
    return [ids[draft.digest] for draft in drafts]
