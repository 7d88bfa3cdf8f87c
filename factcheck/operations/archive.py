"""The backup file: a ZIP of tables/NAME.jsonl and files/NAME, with a manifest of their SHA-256 digests."""

import hashlib
import json
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

FORMAT = 1
MANIFEST = "manifest.json"


class BackupError(Exception):
    """The message says what to do."""


@dataclass(slots=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    version: str
    made_at: str
    migrations: list[list[str]]
    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)

    @property
    def files(self) -> list[str]:
        return [name.removeprefix("files/") for name in self.digests if name.startswith("files/")]

    @property
    def summary(self) -> str:
        checks, labels = (self.rows.get(table, 0) for table in ("claims_check", "annotations_annotation"))
        return f"checks: {checks:,}, annotations: {labels:,}, files: {len(self.files):,}"


def add(archive: zipfile.ZipFile, manifest: Manifest, name: str, chunks: Iterable[bytes]) -> None:
    digest = hashlib.sha256()
    # Stored files are images and archives, which are compressed already.
    entry = zipfile.ZipInfo(name, time.localtime()[:6]) if name.startswith("files/") else name
    with archive.open(entry, "w", force_zip64=True) as member:
        for chunk in chunks:
            digest.update(chunk)
            member.write(chunk)
    manifest.digests[name] = digest.hexdigest()


def seal(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


@contextmanager
def verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Open a backup, having read every byte of it."""
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise BackupError(f"{path} is not a backup, or is cut short.") from None
    with archive:
        try:
            manifest = _verify(archive, path)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
            raise BackupError(f"{path} is damaged, or is not a backup: {error}") from error
        yield archive, manifest


def _verify(archive: zipfile.ZipFile, path: Path) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise BackupError(f"{path} was made by version {fields['version']}. Upgrade this desk first.")
    manifest = Manifest(**fields)
    for name in {*manifest.digests, *(f"tables/{table}.jsonl" for table in manifest.columns)}:
        if {"", ".", ".."} & set(name.split("/")) or "\\" in name:
            raise ValueError(f"{name!r} is not a name that a desk uses")
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != manifest.digests[name]:  # type: ignore[call-overload]
                raise ValueError(f"{name} has changed")
    return manifest
