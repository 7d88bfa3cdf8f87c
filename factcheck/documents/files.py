"""Tells what kind of library file this is, and reads it."""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from factcheck.config import MB, limits
from factcheck.documents import claim_review, feeds, pages
from factcheck.documents.document import Document, Problem, from_row
from factcheck.files.columns import header_score
from factcheck.files.folders import Archive, Disk, Folder, Member, Upload, read_errors_explained
from factcheck.files.rows import BadRow, FileError
from factcheck.files.table import open_table

Items = Iterator[Document | Problem]
Reader = Callable[[bytes, str], Sequence[Document | Problem]]

HEAD = 1 << 16
TABLES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
DOCUMENTS = (".pdf", ".html", ".htm", ".xhtml", ".txt", ".json", ".jsonld", ".xml", ".rss", ".atom")


@contextmanager
def open_library(
    path: Path, *, mapping: Mapping[str, str] | None = None, uploaded_as: str | None = None
) -> Iterator[Items]:
    """The evidence in a file or folder, to be read once, or FileError. See `open_table` for the options."""
    name = uploaded_as or path.name
    file = Member(Upload(path, name), name)
    if path.is_file() and (reader := _reader(file)):
        yield iter(_read(reader, file))
        return
    with ExitStack() as resources:
        members = _members(path, name, resources)
        documents = [member for member in members if member.suffix in DOCUMENTS]
        if not any(member.suffix in TABLES for member in members) and any(map(_reader, documents)):
            yield _read_each(documents)
            return
    with open_table(path, library=True, labels=False, mapping=mapping, uploaded_as=uploaded_as) as table:
        table.check_mapping()
        table.count()
        yield (Problem(row.where, row.cause) if isinstance(row, BadRow) else from_row(row) for row in table)


def _members(path: Path, name: str, resources: ExitStack) -> list[Member]:
    with read_errors_explained():
        if path.is_dir():
            folder: Folder = Disk(path)
        elif name.lower().endswith(".zip") and path.is_file() and zipfile.is_zipfile(path):
            folder = Archive(resources.enter_context(zipfile.ZipFile(path)))
        else:
            return []
        return [Member(folder, member) for member in folder.names()]


def _reader(member: Member) -> Reader | None:
    """None for anything that may be a table."""
    suffix, head = member.suffix, _bytes(member, HEAD)
    if head.startswith(b"%PDF") or suffix == ".pdf":
        return lambda data, name: [pages.read_pdf(data, name)]
    if suffix in (".html", ".htm", ".xhtml"):
        return pages.read_html
    if suffix in (".xml", ".rss", ".atom"):
        return feeds.read_feed
    start = pages.decoded(head) if suffix in (".json", ".txt", ".md") else ""
    if suffix == ".jsonld" or (suffix == ".json" and re.search('"@type"|"claimReviewed"', start)):
        return read_reviews
    if suffix in (".txt", ".md") and header_score(re.split("[,;\t]", start.partition("\n")[0])) < 2:
        return lambda data, name: [pages.read_text(data, name)]
    return None


def read_reviews(data: bytes, name: str) -> list[Document | Problem]:
    if not (reviews := claim_review.read_json(pages.decoded(data), name)):
        raise FileError("It holds no ClaimReview.")
    return reviews


def _bytes(member: Member, size: int) -> bytes:
    with read_errors_explained(), member.open() as file:
        return file.read(size)


def _read(reader: Reader, member: Member) -> Sequence[Document | Problem]:
    data = _bytes(member, int(limits().document_mb * MB) + 1)
    if refusal := limits().refusal("document_mb", len(data) / MB, "This document"):
        raise FileError(refusal)
    return reader(data, member.name)


def _read_each(documents: list[Member]) -> Items:
    for member in documents:
        try:
            if not (reader := _reader(member)):
                raise FileError("This looks like a table. Add it by itself.")
            yield from _read(reader, member)
        except FileError as error:
            yield Problem(member.name, str(error))
