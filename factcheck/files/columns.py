"""Which column holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Each field's words for people, then the headings that mean it, likeliest first.
_FIELDS = {
    # The last two are a first column without a heading: the index that pandas writes, as in Factify 2.
    "id": ("Your id", "id external_id claim_id post_id tweet_id uid column_1 unnamed_0"),
    "claim": ("Claim", "claim claim_text claim_reviewed post post_text statement tweet tweet_text caption"),
    "claim_image": (
        "Claim image",
        "claim_image claim_image_file_name claim_image_url claim_image_path claim_img",
    ),
    "evidence": ("Evidence", "evidence document evidence_text document_text doc article"),
    "evidence_image": (
        "Evidence image",
        "evidence_image document_image evidence_image_file_name document_image_file_name evidence_image_url "
        "document_image_url evidence_image_path document_image_path evidence_img doc_image",
    ),
    "label": ("Label", "label final_label gold_label category"),
    "text_relation": ("Text relation", "text_relation"),
    "image_relation": ("Image relation", "image_relation"),
    "caption_label": ("Caption label", "caption_label"),
    "claim_ocr": ("Text in the claim image", "claim_ocr"),
    "evidence_ocr": ("Text in the evidence image", "evidence_ocr document_ocr"),
    "source_url": ("Link to the post", "source_url source_link claim_url claim_link post_url post_link"),
    "tags": ("Tags", "tags tag"),
    "group": ("Group", "group group_id"),
    "private": ("Private", "private is_private"),
    "evidence_title": ("Evidence title", "evidence_title document_title"),
    "evidence_url": ("Evidence link", "evidence_url evidence_link document_url document_link"),
    "evidence_publisher": ("Evidence publisher", "evidence_publisher document_publisher publisher"),
    "evidence_date": ("Evidence date", "evidence_date document_date"),
    "evidence_rating": ("Published rating", "evidence_rating"),
}
FIELDS = {field: words for field, (words, _) in _FIELDS.items()}
LABEL_FIELDS = ("label", "text_relation", "image_relation", "caption_label")

# A bare heading describes the claim in a file of checks, and the evidence in a library.
_TEXT = "text content message body"
_IMAGE = "image image_url image_path image_file image_file_name file_name img photo picture screenshot"
_BARE_IN_CHECKS = {"claim": _TEXT, "claim_image": _IMAGE, "source_url": "url link"}
_BARE_IN_LIBRARY = {
    "evidence": _TEXT,
    "evidence_image": _IMAGE,
    "evidence_url": "url link",
    "evidence_title": "title headline",
    "evidence_date": "date date_published published",
    "evidence_rating": "rating verdict",
}


def plain(word: str) -> str:
    """The same for every spelling of a heading or label: `Claim OCR`, `claim_ocr`, `claimOcr`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", word[:200]).casefold())


def _headings(bare: dict[str, str]) -> dict[str, list[str]]:
    return {
        field: [plain(name) for name in f"{names} {bare.get(field, '')}".split()]
        for field, (_, names) in _FIELDS.items()
    }


_HEADINGS = {False: _headings(_BARE_IN_CHECKS), True: _headings(_BARE_IN_LIBRARY)}


def guess_mapping(columns: Sequence[str], *, library: bool = False) -> dict[str, str]:
    """The column for each field that seems to have one."""
    by_heading = {plain(column): column for column in reversed(columns)}
    guesses = (
        (field, next((by_heading[name] for name in names if name in by_heading), None))
        for field, names in _HEADINGS[library].items()
    )
    return {field: column for field, column in guesses if column}


def content_fields(*, library: bool) -> tuple[str, ...]:
    """A row needs one of these."""
    claim = ("claim", "claim_image")
    return ("evidence", "evidence_image", *claim) if library else claim


def header_score(cells: Sequence[str]) -> int:
    """How many fields these cells name, if they name any that makes a row."""
    mapping = guess_mapping(cells)
    return len(mapping) if mapping.keys() & content_fields(library=True) else 0


def distinct(headings: Iterable[str]) -> list[str]:
    """Give a name to each column that has none, and a number to each that repeats another's."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = heading.strip() or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)
