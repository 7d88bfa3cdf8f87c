"""Writes to the data folder that are private to its owner and whole after a crash."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from filelock import FileLock


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Gives an empty private file, which becomes `path` once it is written and on the disk."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        try:
            yield Path(draft)
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _sync_folder(path.parent)


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    with whole(path) as draft, draft.open("wb") as file:
        file.writelines(chunks)


def _sync_folder(folder: Path) -> None:
    """Otherwise a power cut could keep the row that names a file, and lose the name."""
    with suppress(OSError):  # Windows and some network disks cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def stored_secret(path: Path) -> str:
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_whole(path, [secrets.token_urlsafe(50).encode()])
    return path.read_text(encoding="ascii").strip()


class FolderStorage(FileSystemStorage):
    """Saving a name again replaces it, and no reader ever meets half a file."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: File) -> str:
        write_whole(Path(self.path(name)), content.chunks())
        return name
