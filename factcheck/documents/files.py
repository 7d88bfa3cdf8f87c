"""Tells what kind of library file this is, and reads it."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from factcheck.config import MB, limits
from factcheck.documents import claim_review, feeds, pages
from factcheck.documents.document import Document, Problem, from_row
from factcheck.files.columns import header_score
from factcheck.files.rows import BadRow, FileError
from factcheck.files.table import open_table

Items = Iterator[Document | Problem]
Reader = Callable[[bytes, str], Sequence[Document | Problem]]
Opener = Callable[[], IO[bytes]]

HEAD = 1 << 16
TABLES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
DOCUMENTS = (".pdf", ".html", ".htm", ".xhtml", ".txt", ".json", ".jsonld", ".xml", ".rss", ".atom")
READ_ERRORS = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError)


@contextmanager
def open_library(
    path: Path, *, mapping: Mapping[str, str] | None = None, uploaded_as: str | None = None
) -> Iterator[Items]:
    """The evidence in a file or folder, to be read once, or FileError. See `open_table` for the options."""
    name = uploaded_as or path.name
    if path.is_file() and (reader := _reader(name, _opener(path))):
        yield iter(_read(reader, name, _opener(path)))
        return
    with _members(path, name) as members:
        is_table = any(member.lower().endswith(TABLES) for member in members)
        documents = {n: opener for n, opener in members.items() if n.lower().endswith(DOCUMENTS)}
        if not is_table and any(_reader(*document) for document in documents.items()):
            yield _read_each(documents)
            return
    with open_table(path, library=True, labels=False, mapping=mapping, uploaded_as=uploaded_as) as table:
        table.check_mapping()
        table.count()
        yield (Problem(row.where, row.cause) if isinstance(row, BadRow) else from_row(row) for row in table)


@contextmanager
def _members(path: Path, name: str) -> Iterator[dict[str, Opener]]:
    def wanted(member: str) -> bool:
        return not any(part.startswith((".", "__MACOSX")) for part in PurePath(member).parts)

    if path.is_dir():
        files = {
            file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*")) if file.is_file()
        }
        yield {member: _opener(file) for member, file in files.items() if wanted(member)}
    elif name.lower().endswith(".zip") and path.is_file() and zipfile.is_zipfile(path):
        try:
            archive = zipfile.ZipFile(path)
        except READ_ERRORS as error:
            raise FileError("This ZIP is damaged. Save or download it again.") from error
        with archive:
            size = sum(member.file_size for member in archive.infolist())
            if refusal := limits().refusal("unpacked_mb", size / MB, "What this ZIP unpacks to"):
                raise FileError(refusal)
            yield {member: partial(archive.open, member) for member in archive.namelist() if wanted(member)}
    else:
        yield {}


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _reader(name: str, opener: Opener) -> Reader | None:
    """None for anything that may be a table."""
    suffix, head = PurePath(name).suffix.lower(), _bytes(opener, HEAD)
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


def _bytes(opener: Opener, size: int) -> bytes:
    try:
        with opener() as file:
            return file.read(size)
    except READ_ERRORS as error:
        raise FileError("A file is damaged, encrypted, or not yours to read.") from error


def _read(reader: Reader, name: str, opener: Opener) -> Sequence[Document | Problem]:
    data = _bytes(opener, int(limits().document_mb * MB) + 1)
    if refusal := limits().refusal("document_mb", len(data) / MB, "This document"):
        raise FileError(refusal)
    return reader(data, name)


def _read_each(documents: dict[str, Opener]) -> Items:
    for name, opener in documents.items():
        try:
            if not (reader := _reader(name, opener)):
                raise FileError("This looks like a table. Add it by itself.")
            yield from _read(reader, name, opener)
        except FileError as error:
            yield Problem(name, str(error))
