"""Writes one batch of new rows as checks."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.utils import timezone

from annotations import settlement
from annotations.imports.drafts import Draft, Given
from annotations.imports.repeats import annotation_fields
from annotations.models import Annotation
from factcheck.claims import bulk, evidence_store, image_links, search, tags
from factcheck.claims.jobs import broker
from factcheck.claims.models import Check, Claim, Image, Import, Queue
from factcheck.files.rows import link_of


def add(record: Import, drafts: Sequence[Draft]) -> None:
    """Call this inside a transaction."""
    if not drafts:
        return
    images = {image.pk: image for draft in drafts for image in draft.images}
    stored = set(Image.objects.filter(pk__in=images).values_list("pk", flat=True))
    Image.objects.bulk_create([images[pk] for pk in images.keys() - stored], ignore_conflicts=True)
    evidence_ids, _ = evidence_store.keep_all(draft.evidence for draft in drafts if draft.evidence)
    claim_ids = bulk.insert(Claim, [_claim(draft) for draft in drafts])
    now = timezone.now()
    checks = [
        {
            "claim_id": claim_id,
            "evidence_id": evidence_ids[draft.evidence.digest] if draft.evidence else None,
            "pairing": Check.Pairing.IMPORTED.value,
            "external_id": draft.row.id,
            "imported_from_id": record.pk,
            "row_digest": draft.digest,
            "due_at": None if link_of(draft.row.claim_image) or link_of(draft.row.evidence_image) else now,
            **_settled(draft.given, bool(draft.evidence), bool(draft.row.claim and draft.row.claim_image)),
        }
        for draft, claim_id in zip(drafts, claim_ids, strict=True)
    ]
    check_ids = bulk.insert(Check, checks)
    annotations = [
        {"for_check_id": pk, **annotation_fields(record, draft.given, bool(draft.evidence))}
        for draft, pk in zip(drafts, check_ids, strict=True)
        if any(draft.given)
    ]
    bulk.insert(Annotation, annotations)
    _tag(drafts, claim_ids)
    search.index(Check.objects.filter(pk__in=check_ids))
    image_links.fetch_later(
        [pk for pk, check in zip(check_ids, checks, strict=True) if check["due_at"] is None]
    )
    broker.announce(Queue.MODELS)


def _claim(draft: Draft) -> dict[str, Any]:
    row = draft.row
    return {
        "text": row.claim,
        "image_id": draft.claim_image_id,
        "image_link": link_of(row.claim_image),
        "ocr": row.claim_ocr or "",
        "ocr_given": row.claim_ocr is not None,
        "link": row.source_url,
        "group": row.group,
        "private": row.private,
    }


@cache
def _settled(given: Given, has_evidence: bool, is_captioned: bool) -> dict[str, Any]:
    """The outcome of a new check, which is the same for every check of its kind."""
    claim = Claim(text="any", image_link="any") if is_captioned else Claim()
    check = Check(claim=claim, evidence_id=1 if has_evidence else None)
    annotation = Annotation(**annotation_fields(Import(), given, has_evidence))
    settlement.apply(check, [annotation] if any(given) else [])
    return {name: getattr(check, name) for name in settlement.FIELDS}


def _tag(drafts: Sequence[Draft], claim_ids: Sequence[int]) -> None:
    pairs = {
        (pk, tags.normal(tag)) for draft, pk in zip(drafts, claim_ids, strict=True) for tag in draft.row.tags
    }
    tag_ids = {tag.name: tag.pk for tag in tags.tags_named({name for _, name in pairs})}
    bulk.insert(Claim.tags.through, [{"claim_id": pk, "tag_id": tag_ids[name]} for pk, name in pairs if name])
