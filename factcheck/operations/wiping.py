"""Clears what deleted rows leave behind: their files, and their bytes in the database's own."""

import logging
from collections.abc import Sequence

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from factcheck.accounts import idempotency
from factcheck.accounts.models import Receipt
from factcheck.claims import image_store, search
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Image, Job, Priority

logger = logging.getLogger(__name__)

KIND = "wipe"
HOLDING_TEXT = ["claims_claim", "claims_evidence", "claims_prediction", *search.TABLES]


def after_commit(files: list[str], images: Sequence[tuple[str, bool]]) -> None:
    """Delete the files at once. A job makes sure of that, and does the slow part."""
    handlers.enqueue(KIND, priority=Priority.PERSON, files=files, images=images)

    def now() -> None:
        try:
            _delete_files(files, images)
        except Exception as error:
            logger.warning("A worker will finish erasing: %s", error)

    transaction.on_commit(now)


def unfinished() -> bool:
    return Job.objects.filter(kind=KIND).exists()


def wipe(files: list[str], images: Sequence[tuple[str, bool]]) -> None:
    _delete_files(files, images)
    Receipt.objects.filter(created_at__lt=timezone.now() - idempotency.LIFETIME).delete()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # The planner's statistics quote sample rows.
            cursor.execute(f"VACUUM (ANALYZE) {', '.join(HOLDING_TEXT)}")
            return
        # FTS5 keeps deleted words until it merges, and pages keep deleted bytes until they are rewritten.
        for table in search.TABLES:
            cursor.execute(f"INSERT INTO {table}({table}) VALUES ('optimize')")
        cursor.execute("VACUUM")
        if cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise handlers.TryLater("A long read, such as a backup, holds the database's log.")


def _delete_files(files: list[str], images: Sequence[tuple[str, bool]]) -> None:
    for name in files:
        default_storage.delete(name)
    for sha256, lossless in images:
        if not Image.objects.filter(pk=sha256).exists():  # Someone may have sent it again.
            for size in image_store.MAX_SIDE:
                default_storage.delete(image_store.copy_name(Image(sha256=sha256, lossless=lossless), size))
            default_storage.delete(image_store.original_name(sha256))
