"""Runs an import from the top of its file. Rows that are in already are passed over, so it can run again."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from annotations.imports import repeats, writer
from annotations.imports.drafts import Draft, Drafter
from annotations.imports.read_ahead import ReadAhead
from factcheck.claims.jobs.handlers import Cancelled
from factcheck.claims.models import Import
from factcheck.files.bad_rows import BadRowsWriter
from factcheck.files.rows import BadRow, ImageFile, Row
from factcheck.files.table import Table

# A batch holds SQLite's one write lock, which reviewers wait for.
BATCH_ROWS = 500
BATCH_CHARACTERS = 1_500_000
BATCH_IMAGE_BYTES = 64_000_000
PROBLEMS_SHOWN = 50
ATTEMPTS = 3


def run_import(record: Import, table: Table, progress: Callable[[int, int], None]) -> None:
    """Raises FileError if the file cannot be read, and Cancelled once the record is no longer running."""
    table.check_mapping()
    total, read, bad = table.count(), 0, 0
    problems: list[dict[str, str]] = []
    _update(record, total=total, rows_read=0, bad=0, problems=[], notes=table.notes)
    if connection.vendor == "sqlite":
        # With the default 2 MB, a batch spills to disk before its commit, and is written twice.
        connection.cursor().execute("PRAGMA cache_size = -32000")
    drafter = Drafter()
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8-sig", newline="") as file,
        ReadAhead(list(drafter.draft(rows)) for rows in _batches(table)) as batches,
    ):
        bad_rows = BadRowsWriter(file, table.columns)
        for batch in batches:
            for row in (each for each in batch if isinstance(each, BadRow)):
                bad_rows.write(row)
                if (bad := bad + 1) <= PROBLEMS_SHOWN:
                    problems.append({"where": row.where, "id": row.id[:100], "cause": row.cause})
            read += len(batch)
            drafts = [each for each in batch if isinstance(each, Draft)]
            _save(record, drafts, batches.begin, rows_read=read, bad=bad, problems=problems)
            progress(read, total)
        file.seek(0)
        stored = (
            default_storage.save(f"imports/{record.pk}/bad-rows.csv", File(cast(IO[bytes], file.buffer)))
            if bad
            else ""
        )
    _update(record, state=Import.State.DONE, bad_rows_file=stored)
    record.refresh_from_db()


def _batches(table: Iterable[Row | BadRow]) -> Iterator[list[Row | BadRow]]:
    rows: list[Row | BadRow] = []
    characters = image_bytes = 0
    for row in table:
        rows.append(row)
        characters += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
        if isinstance(row, Row):
            images = (row.claim_image, row.evidence_image)
            image_bytes += sum(image.size for image in images if isinstance(image, ImageFile))
        if len(rows) >= BATCH_ROWS or characters > BATCH_CHARACTERS or image_bytes > BATCH_IMAGE_BYTES:
            yield rows
            rows, characters, image_bytes = [], 0, 0
    if rows:
        yield rows


def _save(record: Import, drafts: list[Draft], while_committing: Callable[[], None], **counts: Any) -> None:
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with transaction.atomic():
                _take_turn()
                _update(record, **_write(record, drafts), **counts)
                while_committing()
            return
        except (IntegrityError, OperationalError):
            # On PostgreSQL, someone may have submitted the same evidence or tag a moment ago.
            if attempt == ATTEMPTS:
                raise


def _write(record: Import, drafts: list[Draft]) -> dict[str, Any]:
    known = repeats.find(drafts)
    new = _distinct(draft for draft in drafts if draft.digest not in known)
    writer.add(record, new)
    labelled = repeats.update(
        record, [(draft, known[draft.digest]) for draft in drafts if draft.digest in known]
    )
    return {"added": F("added") + len(new), "labelled": F("labelled") + labelled}


def _take_turn() -> None:
    """Imports write one batch at a time between them, as on SQLite, or two of one file would collide."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('factcheck import'))")


def _distinct(drafts: Iterable[Draft]) -> list[Draft]:
    """The first of each repeated row, with any label or privacy that a later one brings."""
    first: dict[str, Draft] = {}
    for draft in drafts:
        kept = first.setdefault(draft.digest, draft)
        kept.row.private |= draft.row.private
        if not any(kept.given):
            kept.given = draft.given
    return list(first.values())


def _update(record: Import, **fields: Any) -> None:
    running = Import.objects.filter(pk=record.pk, state=Import.State.RUNNING, job=record.job_id)
    if not running.update(updated_at=timezone.now(), **fields):
        raise Cancelled("Cancelled.")
