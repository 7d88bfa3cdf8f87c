"""Every write of evidence, so that each piece is stored once and the search indexes stay true."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from factcheck.claims import bulk, search
from factcheck.claims.models import Evidence

FIELDS = [field.attname for field in Evidence._meta.concrete_fields if field.name not in ("id", "created_at")]


@transaction.atomic(savepoint=False)
def keep(draft: Evidence) -> Evidence | None:
    """Return the stored row with this content, or None if it has none."""
    if not draft.text.strip() and not draft.has_picture:
        return None
    draft.digest = draft.content_digest()
    evidence, is_new = Evidence.objects.get_or_create(digest=draft.digest, defaults=_values(draft))
    if is_new:
        search.index(Evidence.objects.filter(pk=evidence.pk))
    return evidence


@transaction.atomic(savepoint=False)
def keep_all(drafts: Iterable[Evidence]) -> tuple[dict[str, int], list[Evidence]]:
    """For drafts that have their `digest`: the id of each by that, and those that were new."""
    by_digest = {draft.digest: draft for draft in drafts}
    ids = dict(Evidence.objects.filter(digest__in=list(by_digest)).values_list("digest", "pk"))
    new = [draft for digest, draft in by_digest.items() if digest not in ids]
    new_ids = bulk.insert(Evidence, list(map(_values, new)))
    search.index(Evidence.objects.filter(pk__in=new_ids))
    return ids | {draft.digest: pk for draft, pk in zip(new, new_ids, strict=True)}, new


@transaction.atomic(savepoint=False)
def set_image_text(evidence: Evidence, text: str) -> None:
    row = Evidence.objects.filter(pk=evidence.pk)
    list(row.select_for_update(no_key=True).values_list("pk"))  # Two workers may read one picture at once.
    with search.reindexing(row), search.reindexing(evidence.checks.all()):
        row.update(ocr=text)
    evidence.ocr = text


@transaction.atomic(savepoint=False)
def delete(evidence: QuerySet[Evidence]) -> None:
    search.unindex(evidence)
    evidence.delete()


def _values(draft: Evidence) -> dict[str, object]:
    return {name: getattr(draft, name) for name in FIELDS}
