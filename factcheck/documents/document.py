"""One piece of evidence, whatever it was read from."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from factcheck.config import limits
from factcheck.files import values
from factcheck.files.rows import Row, RowImage
from factcheck.files.text import storable
from verifier.matching.ratings import fact_check_text


@dataclass(slots=True, kw_only=True)
class Document:
    where: str = ""  # Its place in its file, for messages.
    id: str = ""
    text: str = ""
    image: RowImage | None = None
    ocr: str = ""
    title: str = ""
    link: str = ""
    publisher: str = ""
    published_on: date | None = None
    rating: str = ""

    def __post_init__(self) -> None:
        for name in ("id", "text", "title", "link", "publisher", "rating"):
            setattr(self, name, storable(getattr(self, name)))

    @property
    def refusal(self) -> str | None:
        return limits().refusal("evidence_characters", len(self.text), "The evidence")


@dataclass(frozen=True, slots=True)
class Problem:
    """A row or file that cannot be used. Those after it are still read."""

    where: str
    cause: str


def from_row(row: Row) -> Document:
    """A `claim` is never trusted text, but what a fact-check examined. A check gives its evidence."""
    has_evidence = bool(row.evidence or row.evidence_image)
    is_fact_check = not row.evidence or bool(row.evidence_rating or row.evidence_title)
    text = row.evidence
    if row.claim and is_fact_check:
        text = fact_check_text(row.claim, row.evidence_rating, row.evidence)
    return Document(
        where=row.where,
        id=row.id,
        text=text,
        image=row.evidence_image or (row.claim_image if is_fact_check else None),
        ocr=(row.evidence_ocr if has_evidence else row.claim_ocr) or "",
        title=row.evidence_title,
        link=row.evidence_url,
        publisher=row.evidence_publisher,
        published_on=row.evidence_date,
        rating=row.evidence_rating,
    )


def link_or_nothing(text: str | None) -> str:
    with suppress(ValueError):
        return values.link_of(text)
    return ""


def date_or_nothing(text: str | None) -> date | None:
    with suppress(ValueError):
        return values.date_of((text or "").strip())
    return None
