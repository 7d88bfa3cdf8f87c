"""Works out what each row would put on the desk, before the database is locked."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotations.imports.pictures import Pictures
from factcheck.claims import tags
from factcheck.claims.models import Evidence, Image
from factcheck.files.rows import BadRow, Row, link_of
from verifier.images import ImageError
from verifier.labels import ImageRelation, Label, TextRelation

MAX_ID_CHARACTERS = 1000
MAX_TAGS = 50
BLANK_EVIDENCE = {field.attname: field.get_default() for field in Evidence._meta.concrete_fields}


class Given(NamedTuple):
    """A file's answer, under the names of an annotation's fields."""

    label: str = ""
    image_relation: str = ""
    caption: str = ""
    note: str = ""


@dataclass(slots=True, kw_only=True)
class Draft:
    row: Row
    digest: str
    images: list[Image]
    claim_image_id: str | None
    evidence: Evidence | None
    given: Given


class Drafter:
    """Sees a file's rows in order, so that it can tell which repeat an earlier one."""

    def __init__(self) -> None:
        self._pictures = Pictures()
        self._answers: dict[bytes, Given] = {}
        self._copies: dict[bytes, int] = {}
        self._shared: dict[Given, Given] = {}

    def draft(self, rows: Sequence[Row | BadRow]) -> Iterator[Draft | BadRow]:
        self._pictures.store_ahead([row for row in rows if isinstance(row, Row) and not refusal(row)])
        for row in rows:
            if isinstance(row, BadRow):
                yield row
                continue
            try:
                outcome = refusal(row) or self._draft(row)
            except ImageError as error:
                outcome = str(error)
            yield row.failed(outcome) if isinstance(outcome, str) else outcome

    def _draft(self, row: Row) -> Draft | str:
        images = self._pictures.of(row)
        claim_image_id = images["claim_image"].pk if "claim_image" in images else None
        evidence = _evidence(row, images.get("evidence_image"))
        parts = (row.id, row.claim, claim_image_id or link_of(row.claim_image), row.source_url)
        key = hashlib.sha256("\0".join((*parts, evidence.digest if evidence else "")).encode()).digest()
        if "check_id" in row.cells:
            # In a desk's export, rows that look the same are checks that were sent twice.
            self._copies[key] = copy = self._copies.get(key, 0) + 1
            key = key if copy == 1 else hashlib.sha256(key + b"%d" % copy).digest()
        given = _given(row)
        if any(given) and self._answers.setdefault(key, self._shared.setdefault(given, given)) != given:
            return "An earlier row has the same id and content, with another label. Keep one of the two."
        return Draft(
            row=row,
            digest=key.hex(),
            images=list(images.values()),
            claim_image_id=claim_image_id,
            evidence=evidence,
            given=given,
        )


def refusal(row: Row) -> str:
    """What the desk cannot store, although the models could read it."""
    if len(row.id) > MAX_ID_CHARACTERS:
        return f"An id can have at most {MAX_ID_CHARACTERS:,} characters."
    if len(row.tags) > MAX_TAGS or any(len(tags.normal(tag)) > tags.MAX_LENGTH for tag in row.tags):
        return f"A row can have {MAX_TAGS} tags, each of at most {tags.MAX_LENGTH} characters."
    if not (row.evidence or row.evidence_image) and (row.evidence_url or row.evidence_title):
        return (
            "The evidence has a link or a title, and neither text nor an image. Add its text, or clear those."
        )
    return ""


def _evidence(row: Row, image: Image | None) -> Evidence | None:
    if not (row.evidence or row.evidence_image):
        return None
    fields = BLANK_EVIDENCE | {
        "text": row.evidence,
        "image_id": image.pk if image else None,
        "image_link": link_of(row.evidence_image),
        "ocr": row.evidence_ocr or "",
        "link": row.evidence_url,
        "title": row.evidence_title,
        "publisher": row.evidence_publisher,
        "published_on": row.evidence_date,
        "rating": row.evidence_rating,
    }
    # Several times faster than by name.
    evidence = Evidence(*fields.values())  # type: ignore[misc]
    evidence.digest = evidence.content_digest()
    return evidence


def _given(row: Row) -> Given:
    pictures = row.image_relation if row.claim_image and row.evidence_image else ImageRelation.NONE
    label, note = row.label, ""
    if row.text_relation and not label:
        if pictures or row.text_relation is TextRelation.REFUTE:
            label = Label.compose(row.text_relation, pictures or ImageRelation.NONE)
        else:
            note = (
                f"The file gives the text relation “{row.text_relation}”, and does not compare the pictures."
            )
    beside_refute = pictures if label is Label.REFUTE and pictures is not ImageRelation.NONE else None
    return Given(str(label or ""), str(beside_refute or ""), str(row.caption_label or ""), note)
