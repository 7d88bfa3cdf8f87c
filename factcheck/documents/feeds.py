"""RSS and Atom."""

import io
from datetime import date

from factcheck.documents.document import Document, link_or_nothing
from factcheck.files.rows import FileError


def read_feed(data: bytes, name: str, *, url: str = "") -> list[Document]:
    """Each entry as the feed gives it, which is often only a summary."""
    import feedparser

    # Given bytes or text, feedparser would try them as a path or an address.
    feed = feedparser.parse(io.BytesIO(data), response_headers={"content-location": url} if url else None)
    if not feed.get("version"):
        raise FileError("This is not an RSS, Atom or ClaimReview feed.")
    documents = []
    for number, entry in enumerate(feed.entries, 1):
        title, link = _plain(entry.get("title", "")), link_or_nothing(entry.get("link"))
        when = entry.get("published_parsed") or entry.get("updated_parsed")
        content = entry["content"][0].get("value", "") if entry.get("content") else entry.get("summary", "")
        if text := _plain(content) or title:
            documents.append(
                Document(
                    where=f"{name}, entry {number}",
                    id=link,
                    text=text,
                    title=title,
                    link=link,
                    publisher=_plain(feed.feed.get("title", "")),
                    published_on=date(*when[:3]) if when else None,
                )
            )
    return documents


def _plain(markup: str) -> str:
    from lxml import html

    fragment = html.fragment_fromstring(markup.replace("\0", ""), create_parent="div")
    for block in fragment.iter("p", "br", "li", "div", "h1", "h2", "h3", "tr"):
        block.tail = f"\n{block.tail or ''}"
    return fragment.text_content().strip()
