"""Writes to the data folder that are private to its owner and whole after a crash."""

import os
import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage
from filelock import FileLock


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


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
