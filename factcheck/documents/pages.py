"""Web pages, PDFs and plain text."""

import io
import threading
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import filetype

from factcheck.config import limits
from factcheck.documents import claim_review
from factcheck.documents.document import Document, date_or_nothing, link_or_nothing
from factcheck.files.fetch import Fetched
from factcheck.files.rows import FileError, ImageFile, ImageLink
from factcheck.files.text import encoding_of

_PDFIUM = threading.Lock()  # It is not thread-safe.


def decoded(data: bytes) -> str:
    return data.decode(encoding_of(io.BytesIO(data)), errors="replace")


def read_fetched(fetched: Fetched) -> list[Document]:
    """What a link led to. There are several only if a page rates several claims."""
    if filetype.is_image(fetched.body):
        documents = [Document(image=ImageFile(fetched.url, len(fetched.body), lambda: fetched.body))]
    elif fetched.body.startswith(b"%PDF"):
        documents = [read_pdf(fetched.body, "")]
    elif fetched.content_type.startswith("text/plain"):
        documents = [read_text(fetched.body, "")]
    else:
        documents = read_html(fetched.body, "", url=fetched.url)
    for document in documents:
        document.link = fetched.url
        document.publisher = document.publisher or urlsplit(fetched.url).hostname or ""
    return documents


def read_text(data: bytes, name: str) -> Document:
    if not (text := decoded(data).replace("\r\n", "\n").strip()):
        raise FileError("It holds no text.")
    return Document(where=name, id=name, text=text, title=_stem(name))


def read_pdf(data: bytes, name: str) -> Document:
    import pypdfium2

    text = ""
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            title = pdf.get_metadata_value("Title")
            for page in pdf:
                text += page.get_textpage().get_text_bounded() + "\n\n"
                if len(text) > limits().evidence_characters:
                    break
    except pypdfium2.PdfiumError as error:
        raise FileError("This PDF is damaged, or needs a password.") from error
    if not text.strip():
        raise FileError("This PDF holds pictures of pages, and no text. Run OCR on it first.")
    # PDFium marks a word that was split across two lines.
    text = text.replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "").strip()
    return Document(where=name, id=name, text=text, title=title.strip() or _stem(name))


def read_html(data: bytes, name: str, *, url: str = "") -> list[Document]:
    import trafilatura

    if (tree := trafilatura.load_html(decoded(data))) is None:
        raise FileError("This is not a web page, a PDF, an image or plain text.")
    blocks = tree.xpath("//script[contains(@type, 'ld+json')]/text()")
    # A thorough search takes any year on the page for its date.
    about = trafilatura.extract_metadata(
        tree, url or None, {"extensive_search": False, "original_date": True}
    )
    text = trafilatura.extract(tree, include_comments=False) or about.description or ""
    reviews: list[Document] = []
    for block in blocks:
        with suppress(FileError):
            reviews += [r for r in claim_review.read_json(block, name, body=text) if isinstance(r, Document)]
    image = ""
    with suppress(ValueError):
        image = link_or_nothing(urljoin(url, about.image)) if about.image else ""
    if not (text or reviews):
        raise FileError(
            "No text was found on the page. It may need a login or scripts: paste its text instead."
        )
    page = Document(
        where=name,
        id=name,
        text=text,
        image=ImageLink(image) if image else None,
        title=about.title or _stem(name),
        link=link_or_nothing(about.url),
        publisher=about.sitename or "",
        published_on=date_or_nothing(about.date),
    )
    for review in reviews:
        for field in ("id", "image", "title", "link", "publisher", "published_on"):
            setattr(review, field, getattr(review, field) or getattr(page, field))
    return reviews or [page]


def _stem(name: str) -> str:
    return name.rpartition("/")[2].rpartition(".")[0]
