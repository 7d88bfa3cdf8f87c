"""RSS and Atom."""

import io
import re
from datetime import MAXYEAR, MINYEAR, date

from factcheck.documents.document import Document, link_or_nothing
from factcheck.files.rows import FileError
from factcheck.files.text import storable
from verifier.text import unescape

NOT_A_FEED = "This is not an RSS, Atom or ClaimReview feed."
_REFERENCE = re.compile(rb"&#(?:[0-9]{5,}|x[0-9a-f]{4,});", re.IGNORECASE)


def read_feed(data: bytes, name: str, *, url: str = "") -> list[Document]:
    """Each entry as the feed gives it, which is often only a summary."""
    import feedparser

    # Given bytes or text, feedparser would try them as a path or an address.
    file = io.BytesIO(_REFERENCE.sub(_of_a_character, data))
    try:
        feed = feedparser.parse(file, response_headers={"content-location": url} if url else None)
    except Exception as error:  # It passes on whatever its codecs and its lenient parser raise.
        raise FileError(NOT_A_FEED) from error
    if not feed.get("version"):
        raise FileError(NOT_A_FEED)
    publisher = _plain(feed.feed.get("title"))
    documents = []
    for number, entry in enumerate(feed.entries, 1):
        title, link = _plain(entry.get("title")), link_or_nothing(entry.get("link"))
        when = entry.get("published_parsed") or entry.get("updated_parsed")
        content = entry["content"][0].get("value") if entry.get("content") else entry.get("summary")
        if text := _plain(content) or title:
            documents.append(
                Document(
                    where=f"{name}, entry {number}",
                    id=link,
                    text=text,
                    title=title,
                    link=link,
                    publisher=publisher,
                    published_on=date(*when[:3]) if when and MINYEAR <= when[0] <= MAXYEAR else None,
                )
            )
    return documents


def _of_a_character(reference: re.Match[bytes]) -> bytes:
    """Some sites write an emoji as its two halves, and one such entry would stop feedparser."""
    return b"&#xFFFD;" if unescape(reference[0].decode()) == "\ufffd" else reference[0]


def _plain(markup: str | None) -> str:
    from lxml import html
    from lxml.html.builder import SPAN

    page = html.document_fromstring(f"<div>{storable(markup or '')}")
    for block in list(page.iter("p", "br", "li", "div", "h1", "h2", "h3", "tr")):
        # An element of its own, because lxml refuses to write back text that has a control character.
        block.append(SPAN("\n"))
    return page.text_content().strip()
