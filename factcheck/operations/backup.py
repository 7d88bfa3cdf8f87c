"""Writes a backup while the desk runs."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.utils import timezone

from factcheck.accounts import audit
from factcheck.accounts.models import AuditEntry
from factcheck.claims import image_store
from factcheck.claims.models import Image
from factcheck.data_folder import whole
from factcheck.operations import archive, stored, tables
from factcheck.operations.archive import BackupError, Manifest
from factcheck.startup import refuse_newer

ORIGINALS = "originals/"


def back_up(path: Path) -> tuple[Manifest, list[str]]:
    """Return what the backup holds, and the images that the desk itself has lost."""
    if not (migrations := tables.applied()):
        raise BackupError("There is no desk here to back up. Check FACTCHECK_HOME and DATABASE_URL.")
    refuse_newer(migrations)
    with whole(path) as draft:
        while True:
            erasures = _erasures()
            manifest, lost = _write(draft)
            # Otherwise the backup would bring an erased claim back, perhaps without its image.
            if _erasures() == erasures:
                break
    with suppress(DatabaseError):  # A desk whose disk is full needs its backup most.
        audit.record(None, audit.Action.BACKUP, manifest.summary)
    return manifest, lost


def _write(path: Path) -> tuple[Manifest, list[str]]:
    """A file is stored before any row names it, so those listed after the snapshot began are enough."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        with tables.snapshot():
            migrations = tables.applied()
            manifest = Manifest(
                version=version("factcheck-desk"),
                made_at=timezone.now().isoformat(timespec="seconds"),
                migrations=list(map(list, migrations)),
            )
            # Uploads and exports are deleted in the ordinary course of things, so they go first.
            _add_files(target, manifest, (n for n in stored.worth_keeping() if not n.startswith(ORIGINALS)))
            for table, model in tables.models_at(migrations).items():
                if table not in tables.NOT_KEPT:
                    manifest.columns[table] = tables.columns(model)
                    archive.add(target, manifest, f"tables/{table}.jsonl", _lines(model, manifest))
            originals = list(map(image_store.original_name, Image.objects.values_list("pk", flat=True)))
        lost = _add_files(target, manifest, originals)
        archive.seal(target, manifest)
    return manifest, lost


def _lines(model: tables.Model, manifest: Manifest) -> Iterator[bytes]:
    manifest.rows[table := model._meta.db_table] = 0
    for lines in tables.dump(model):
        manifest.rows[table] += len(lines)
        yield b"".join(lines)


def _add_files(target: zipfile.ZipFile, manifest: Manifest, names: Iterable[str]) -> list[str]:
    missing = []
    for name in names:
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            missing.append(name)
            continue
        with file:
            archive.add(target, manifest, f"files/{name}", file.chunks())
    return missing


def _erasures() -> int:
    return AuditEntry.objects.filter(action=audit.Action.ERASURE).count()
