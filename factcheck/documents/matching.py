"""The desk's search, run on files."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from factcheck.documents.document import Document, Problem
from factcheck.files.rows import BadRow, Row, RowImage
from verifier.images import ImageError
from verifier.matching.encoding import Encoding, encode, is_english
from verifier.matching.index import Index
from verifier.matching.ratings import searchable
from verifier.matching.search import Hit, Query, search
from verifier.picture import Picture
from verifier.types import Progress

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

T = TypeVar("T")
U = TypeVar("U")
CHUNK = 256


class FileSearch:
    """Also the shelf that it searches. Its keys are positions in the library."""

    def __init__(self, verifier: "Verifier", progress: Progress, complain: Callable[[str], None]) -> None:
        self.verifier, self.progress, self.complain = verifier, progress, complain
        verifier.report_to(progress)
        self.index = Index()
        self.documents: list[Document] = []
        self.failed = 0

    def run(
        self, posts: Sequence[Row | BadRow], library: Sequence[Document | Problem]
    ) -> Iterator[list[Hit]]:
        """Each post's hits, best first."""
        for problem in (item for item in library if isinstance(item, Problem)):
            self._fail(f"Library, {problem.where}", problem.cause)
        self.documents = [item for item in library if isinstance(item, Document)]
        texts = list(self.texts(range(len(self.documents))).values())
        # Each network runs only if the other file has something to set its answer against.
        self._reads_pictures = any(texts)
        self._compares_pictures = any(each.image for each in self.documents) and any(
            isinstance(post, Row) and post.claim_image for post in posts
        )
        words = [each for _, each in self._map("Reading the posts", self._words, posts)]
        self._foreign_posts = not all(map(is_english, filter(None, words)))
        self._foreign_library = not all(map(is_english, texts))
        encodings = list(
            self._map("Indexing the library", self._encode, list(zip(self.documents, texts, strict=True)))
        )
        self.index.add([(key, encoding) for key, encoding in encodings if encoding])
        for _, hits in self._map("Searching", self._search, list(zip(posts, words, strict=True))):
            yield hits or []

    def ids(self, hits: Sequence[Hit]) -> list[str]:
        """An item without an id goes by its place. Spaces separate ids, so one inside an id is escaped."""
        names = (self.documents[hit.key].id or str(hit.key + 1) for hit in hits)
        return list(dict.fromkeys(re.sub(r"\s", "%20", name) for name in names))

    def texts(self, keys: Sequence[int]) -> dict[int, str]:
        documents = {key: self.documents[key] for key in keys}
        return {key: f"{searchable(d.title, d.text)}\n{d.ocr}".strip() for key, d in documents.items()}

    def picture(self, key: int) -> Picture | None:
        return self._picture(self.documents[key].image)

    def _words(self, post: Row | BadRow) -> str | None:
        if isinstance(post, BadRow):
            self._fail(post.where, post.cause)
            return None
        inside = post.claim_ocr
        try:
            if inside is None and self._reads_pictures and (picture := self._picture(post.claim_image)):
                inside = self.verifier.read(picture).text
        except ImageError as error:
            self._fail(post.where, str(error))
            return None
        return f"{post.claim}\n{inside or ''}".strip()

    def _encode(self, item: tuple[Document, str]) -> Encoding | None:
        document, text = item
        try:
            return self._query(text, document.image, whole=False).encoding
        except ImageError as error:
            self._fail(f"Library, {document.where}", str(error))
            return None

    def _search(self, item: tuple[Row | BadRow, str | None]) -> list[Hit] | None:
        post, words = item
        if isinstance(post, BadRow) or words is None:
            return None
        try:
            return search(self._query(words, post.claim_image, whole=True), self, self.verifier.models)
        except ImageError as error:
            self._fail(post.where, str(error))
            return None

    def _query(self, text: str, image: RowImage | None, *, whole: bool) -> Query:
        picture = self._picture(image) if self._compares_pictures else None
        vector = self.verifier.picture_vector(picture) if picture else None
        multilingual = self._foreign_library if whole else self._foreign_posts
        encoding = encode(self.verifier.models, text, vector, whole=whole, multilingual=multilingual)
        return Query(text, encoding, picture)

    def _picture(self, image: RowImage | None) -> Picture | None:
        return Picture(image.read(), self.verifier.models.settings.max_megapixels) if image else None

    def _map(self, doing: str, task: Callable[[T], U], items: Sequence[T]) -> Iterator[tuple[int, U]]:
        for start in range(0, len(items), CHUNK):
            self.progress(doing, start / len(items))
            yield from enumerate(self.verifier.models.pool.map(task, items[start : start + CHUNK]), start)

    def _fail(self, where: str, cause: str) -> None:
        self.failed += 1
        self.complain(f"{where}: {cause}")
