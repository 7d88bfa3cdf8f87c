"""Where a table and its images lie: on disk, or in a ZIP. An archive is read in place, never unpacked."""

import posixpath
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from factcheck.config import MB, limits
from factcheck.files.rows import FileError, ImageFile
from verifier.images import ImageError

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeError)


class Folder(ABC):
    @abstractmethod
    def names(self) -> list[str]:
        """Every file below, in order, with `/` between folders."""

    @abstractmethod
    def open(self, name: str) -> IO[bytes]: ...

    @abstractmethod
    def find(self, name: str) -> tuple[str, int] | None:
        """The file's own name and its size."""

    @abstractmethod
    def why_missing(self, name: str) -> str: ...

    def image(self, name: str, *, beside: str) -> ImageFile:
        """The image that the table called `beside` means by `name`."""
        path = name.replace("\\", "/")
        found = self.find(posixpath.join(posixpath.dirname(beside), path)) or self.find(path)
        if not found:
            raise ImageError(self.why_missing(name))
        own_name, size = found
        check_image_size(size, name)
        return ImageFile(own_name, size, partial(self._read, own_name))

    def _read(self, name: str) -> bytes:
        try:
            with self.open(name) as file:
                return file.read()
        except READ_ERRORS as error:
            raise ImageError(f"The image {name} could not be read: {_describe(error)}.") from error


class Disk(Folder):
    """A folder of the person who runs the command, so a table may name any file."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def names(self) -> list[str]:
        paths = (path.relative_to(self.root).as_posix() for path in self.root.rglob("*") if path.is_file())
        return sorted(filter(_is_visible, paths))

    def open(self, name: str) -> IO[bytes]:
        return (self.root / name).open("rb")

    def find(self, name: str) -> tuple[str, int] | None:
        for spelling in dict.fromkeys(
            (name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD")))
        ):
            path = self.root / spelling
            try:
                if path.is_file():
                    return spelling, path.stat().st_size
            except OSError:
                return None
        return None

    def why_missing(self, name: str) -> str:
        return f"The image {name} was not found. Paths are relative to the table."


class Upload(Folder):
    """One uploaded file, from which no other file on the server can be reached."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name

    def names(self) -> list[str]:
        return [self.name]

    def open(self, name: str) -> IO[bytes]:
        return self.path.open("rb")

    def find(self, name: str) -> tuple[str, int] | None:
        return (name, self.path.stat().st_size) if name == self.name else None

    def why_missing(self, name: str) -> str:
        return f"The image {name} did not come with the table. Upload a ZIP that holds both, or give a link."


class Archive(Folder):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        check_archive(archive)
        self.archive = archive
        files = (info for info in archive.infolist() if info.filename and not info.is_dir())
        self.members = {_member_name(info): info for info in files}

    def names(self) -> list[str]:
        return sorted(filter(_is_visible, self.members))

    def open(self, name: str) -> IO[bytes]:
        return self.archive.open(self.members[name])

    def find(self, name: str) -> tuple[str, int] | None:
        own_name = name if name in self.members else self._by_loose_name.get(_loose(name))
        return (own_name, self.members[own_name].file_size) if own_name else None

    @cached_property
    def _by_loose_name(self) -> dict[str, str | None]:
        """Windows and macOS ignore case, so tables made there often get it wrong."""
        names: dict[str, str | None] = {}
        for name in self.members:
            key = _loose(name)
            names[key] = None if key in names else name
        return names

    def why_missing(self, name: str) -> str:
        return f"The image {name} is not in the ZIP. Paths are relative to the table."


@dataclass(frozen=True, slots=True)
class Member:
    """One file of a folder."""

    folder: Folder
    name: str

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        return self.folder.open(self.name)

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as file:
            if not isinstance(self.folder, Archive):
                yield file
                return
            # Each step back in a compressed member would unpack it from its start.
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy


def check_archive(archive: zipfile.ZipFile) -> None:
    # `zipfile` reads no more than a member's stated size, so the stated sizes can be trusted.
    members = archive.infolist()
    check_unpacked_size(sum(info.file_size for info in members))
    if any(info.flag_bits & 1 for info in members):
        raise FileError("This ZIP has a password. Make it again without one.")
    # Its other methods unpack a whole block at once, however large.
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in members):
        raise FileError(
            "This ZIP uses an unusual compression method. Make it again with the usual one, Deflate."
        )


def check_unpacked_size(size: int) -> None:
    if refusal := limits().refusal("unpacked_mb", size / MB, "What this file unpacks to"):
        raise FileError(refusal)


def check_growth(packed: int, unpacked: int) -> None:
    """For formats of which much is held in memory, where the limit on what a ZIP unpacks to is too high."""
    if unpacked > max(20 * MB, 100 * packed):
        raise FileError("This file unpacks to over 100 times its size. Save the table as CSV.")


def check_image_size(size: int, name: str) -> None:
    if refusal := limits().refusal("image_mb", size / MB, f"The image {name}"):
        raise ImageError(refusal)


@contextmanager
def read_errors_explained() -> Iterator[None]:
    try:
        yield
    except zipfile.BadZipFile as error:
        raise FileError(
            "This ZIP or workbook is damaged or incomplete. Save or download it again."
        ) from error
    except READ_ERRORS as error:
        raise FileError(f"This file could not be read: {_describe(error)}.") from error


def _describe(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800 and not name.isascii():
        # macOS writes names in UTF-8 without setting the flag that says so.
        unflagged = name.encode("cp437", "replace").decode(errors="replace")
        name = name if "\ufffd" in unflagged else unflagged
    return name.replace("\\", "/")


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name)).casefold()


def _is_visible(name: str) -> bool:
    hidden = (part.startswith((".", "__MACOSX", "~$")) for part in name.split("/") if part != ".")
    return not any(hidden) and not name.endswith(("Thumbs.db", "desktop.ini"))
