"""schema.org ClaimReview, as fact-checkers really publish it."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from factcheck.documents.document import Document, Problem, date_or_nothing, link_or_nothing
from factcheck.files.rows import FileError
from verifier.matching.ratings import fact_check_text
from verifier.text import unescape


def read_json(text: str, where: str, *, body: str = "") -> list[Document | Problem]:
    """Every review in the text, however deep. `body` is the article that they came with."""
    try:
        # Publishers leave raw line breaks inside strings.
        reviews = list(_reviews(json.loads(text, strict=False)))
    except (ValueError, RecursionError) as error:
        raise FileError(f"This is not valid JSON: {error}.") from None
    several = len(reviews) > 1
    return [
        _document(review, f"{where}, review {n}" if several else where, "" if several else body)
        for n, review in enumerate(reviews, 1)
    ]


def _reviews(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and ("ClaimReview" in str(node.get("@type")) or "claimReviewed" in node):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _reviews(child)


def _document(review: dict[str, Any], where: str, body: str) -> Document | Problem:
    if not (claim := _text(review, "claimReviewed")):
        return Problem(where, "This review has no claimReviewed.")
    # The numbers are no guide: one publisher's 4 of 6 is false, and another's is mostly true.
    rating = _text(review, "reviewRating", "alternateName") or _text(review, "reviewRating", "name")
    link = link_or_nothing(_text(review, "url") or _text(review, "mainEntityOfPage", "@id"))
    summary = _text(review, "reviewBody") or _text(review, "description")
    author = "" if _text(review, "author", "@type") == "Person" else _text(review, "author", "name")
    return Document(
        where=where,
        id=link,
        text=fact_check_text(claim, rating, body or summary),
        title=_text(review, "name") or _text(review, "headline"),
        link=link,
        publisher=author or _text(review, "publisher", "name") or urlsplit(link).hostname or "",
        published_on=date_or_nothing(_text(review, "datePublished")),
        rating=rating,
    )


def _text(node: Any, *path: str) -> str:
    """Any value may come alone or in a list, and with HTML entities left in."""
    if isinstance(node, list):
        return next(filter(None, (_text(item, *path) for item in node if not isinstance(item, list))), "")
    if isinstance(node, dict):
        return _text(node.get(path[0]), *path[1:]) if path else _text(node.get("@value"))
    return unescape(node).strip() if isinstance(node, str) and path in ((), ("name",)) else ""
