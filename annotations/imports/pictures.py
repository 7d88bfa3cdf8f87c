"""Checks and stores the image files that rows name, each once and on every core."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from factcheck.claims import image_store
from factcheck.claims.models import Image
from factcheck.files.rows import ImageFile, Row
from verifier.images import ImageError

REMEMBERED = 20_000
THREADS = min(4, os.cpu_count() or 1)  # Each may hold an image of the largest size.


class Pictures:
    def __init__(self) -> None:
        self._known: dict[str, Image | str] = {}  # By name: the stored image, or why it is unusable.

    def store_ahead(self, rows: Sequence[Row]) -> None:
        if len(self._known) > REMEMBERED:
            self._known.clear()
        first_with = {file.name: row for row in reversed(rows) for _, file in _files(row)}
        new = {id(row): row for name, row in first_with.items() if name not in self._known}
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(self._store, new.values()))

    def of(self, row: Row) -> dict[str, Image]:
        """The row's stored images by field, their database rows unsaved. Raises ImageError."""
        self._store(row)
        images = {}
        for field, file in _files(row):
            if isinstance(found := self._known.get(file.name), str):
                raise ImageError(found)
            if found:
                images[field] = found
        return images

    def _store(self, row: Row) -> None:
        """Store all of a row's images or none, so that a bad row leaves no file behind."""
        usable = []
        for _, file in _files(row):
            if isinstance(self._known.get(file.name), str):
                return
            if file.name not in self._known:
                try:
                    data = file.read()
                    usable.append((file.name, image_store.inspect(data), data))
                except ImageError as error:
                    self._known[file.name] = f"{file.name}: {error}"
                    return
        for name, image, data in usable:
            image_store.keep_file(image, data)
            self._known[name] = image


def _files(row: Row) -> list[tuple[str, ImageFile]]:
    images = (("claim_image", row.claim_image), ("evidence_image", row.evidence_image))
    return [(field, image) for field, image in images if isinstance(image, ImageFile)]
