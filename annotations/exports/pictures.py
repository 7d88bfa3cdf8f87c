"""The images of an export. Each is cleaned once, on other threads, while the rows are written."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError

from factcheck.claims import image_store
from factcheck.claims.models import Image
from verifier.images import ImageError
from verifier.types import Progress

FOLDER = "images"
MAX_THREADS = 4  # Each may hold a hundred megapixels.


def is_stored(name: str | None) -> bool:
    """False for the link of a picture that was never fetched."""
    return bool(name and name.startswith(f"{FOLDER}/"))


@contextmanager
def loss_explained(sha256: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, ImageError) as error:
        raise ValidationError(
            f"The stored image {image_store.original_name(sha256)} is missing or damaged. "
            "Restore it from a backup, or archive its checks."
        ) from error


class Pictures:
    def __init__(self, root: Path, *, wanted: bool) -> None:
        self.root, self.wanted = root, wanted
        self._pool = ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1))
        self._names: dict[str, str] = {}
        self._writes: dict[str, Future[None]] = {}

    def __len__(self) -> int:
        return len(self._names)

    def name(self, sha256: str | None, lossless: bool, link: str | None) -> str | None:
        """What a row says of an image: a path that will open, or else its link."""
        if not sha256 or not self.wanted:
            return link or None
        if not (name := self._names.get(sha256)):
            image = Image(sha256=sha256, lossless=lossless)
            name = self._names[sha256] = f"{FOLDER}/{image.filename}"
            self._writes[name] = self._pool.submit(self._write, image, self.root / name)
        return name

    def read(self, name: str) -> bytes:
        self._writes[name].result()
        return (self.root / name).read_bytes()

    def finish(self, progress: Progress) -> None:
        for done, write in enumerate(self._writes.values()):
            progress("Writing the images", done / len(self._writes))
            write.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _write(self, image: Image, path: Path) -> None:
        with loss_explained(image.sha256):
            data = image_store.clean_copy(image, "full")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
