"""Which rows are on the desk already, and what such a row can still add."""

from collections import defaultdict
from collections.abc import Sequence

from annotations import settlement
from annotations.imports.drafts import Draft, Given
from annotations.models import Annotation, Origin
from factcheck.claims.models import Check, Claim, Import
from factcheck.claims.models.content import Content
from factcheck.files.rows import Row, RowImage, link_of


def find(drafts: Sequence[Draft]) -> dict[str, int]:
    """The id of the check that each repeat repeats, by its digest."""
    imported = Check.objects.filter(row_digest__in=[draft.digest for draft in drafts])
    found = {str(digest): pk for digest, pk in imported.values_list("row_digest", "pk")}
    exported = [(draft, pk) for draft in drafts if (pk := _check_id(draft.row))]
    checks = Check.objects.select_related("claim", "evidence").in_bulk([pk for _, pk in exported])
    return found | {
        draft.digest: pk for draft, pk in exported if pk in checks and _is_export_of(draft.row, checks[pk])
    }


def update(record: Import, repeats: Sequence[tuple[Draft, int]]) -> int:
    """Apply the privacy and the new labels that these rows bring. Return how many checks gained a label."""
    if not repeats:
        return 0
    Claim.objects.filter(checks__in=[pk for draft, pk in repeats if draft.row.private]).update(private=True)
    if record.private:
        others = Check.objects.filter(pk__in=[pk for _, pk in repeats]).exclude(imported_from=record)
        Claim.objects.filter(checks__in=others).update(private=True)
    answers = {pk: draft.given for draft, pk in repeats if any(draft.given)}
    known = defaultdict(set)
    earlier = Annotation.objects.filter(for_check__in=answers, origin=Origin.IMPORT)
    for pk, *given in earlier.values_list("for_check", *Given._fields):
        known[pk].add(Given(*given))
    unknown = [pk for pk, given in answers.items() if given not in known[pk]]
    gained = 0
    for check in Check.objects.filter(pk__in=unknown).select_for_update():
        given = answers[check.pk]
        if (
            given.note
            or given.label not in ("", check.final_label)
            or given.caption not in ("", check.final_caption)
        ):
            check.annotations.create(**annotation_fields(record, given, bool(check.evidence_id)))
            settlement.settle(check)
            gained += 1
    return gained


def annotation_fields(record: Import, given: Given, has_evidence: bool) -> dict[str, object]:
    is_answer = bool(given.label if has_evidence else given.caption)
    return {
        **given._asdict(),
        "origin": Origin.IMPORT.value,
        "imported_from_id": record.pk,
        "is_answer": is_answer,
    }


def _check_id(row: Row) -> int | None:
    text = str(row.cells.get("check_id", ""))
    return int(text) if text.isdecimal() and len(text) < 18 else None


def _is_export_of(row: Row, check: Check) -> bool:
    """Whether this desk wrote the row. Another desk's check may well have the same number."""
    return (
        row.id == check.external_id
        and _is_copy(row.claim, row.claim_image, check.claim)
        and _is_copy(row.evidence, row.evidence_image, check.evidence)
    )


def _is_copy(text: str, image: RowImage | None, content: Content | None) -> bool:
    if content is None or text.strip() != content.text.strip():
        return content is None and not text and not image
    if image is None:
        # A plain table cannot hold the picture, so its text has to be enough.
        return bool(text) or not content.has_picture
    # An exported picture has lost its metadata, and with that its hash. Its name still has the hash.
    return (
        bool(content.image_id and content.image_id in image.name)
        or "" != link_of(image) == content.image_link
    )
