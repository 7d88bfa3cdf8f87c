"""Turns a backup into this desk, on either database. The database changes all at once, or not at all."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from factcheck.accounts import audit
from factcheck.claims import search
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Queue
from factcheck.operations import archive, stored, tables
from factcheck.operations.archive import BackupError, Manifest
from factcheck.startup import migration_lock, refuse_newer, unknown

NOT_MODELS = ["django_migrations", *search.TABLES]
SIGNS_OF_USE = ["accounts_user", "claims_claim", "claims_evidence"]


def restore(path: Path, *, overwrite: bool) -> Manifest:
    with archive.verified(path) as (source, manifest), migration_lock():
        migrations = [(app, name) for app, name in manifest.migrations]
        if unknown(migrations):
            raise BackupError(
                f"{path} was made by a later version, {manifest.version}. Upgrade this desk first."
            )
        if not overwrite and _in_use():
            raise BackupError(
                "There is a desk here already, and restoring would delete all that it holds. Restore to an "
                "empty FACTCHECK_HOME or database, or pass --overwrite."
            )
        if _has_workers():
            raise BackupError("This desk's workers are running. Stop the desk, and try again.")
        with _new_sqlite() if connection.vendor == "sqlite" else _new_postgresql():
            _fill(source, manifest, migrations)
            audit.record(None, audit.Action.RESTORE, f"The backup of {manifest.made_at}")
            for name in manifest.files:
                with source.open(f"files/{name}") as file:
                    default_storage.save(name, File(file))
        if overwrite:
            for name in set(stored.names()) - set(manifest.files):
                default_storage.delete(name)
    return manifest


def _fill(source: zipfile.ZipFile, manifest: Manifest, migrations: list[tables.Node]) -> None:
    """Build the tables as the backup knew them, load it, and then upgrade as any desk would."""
    _migrate(migrations)
    models = tables.models_at(migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        connection.check_constraints()  # On PostgreSQL this defers again the keys that migrating did not.
        for table in manifest.columns:
            cursor.execute(f"DELETE FROM {tables.quote(models[table]._meta.db_table)}")
        for table, columns in manifest.columns.items():
            with source.open(f"tables/{table}.jsonl") as lines:
                tables.load(models[table], columns, lines)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    _migrate(None)
    with transaction.atomic():
        search.rebuild()


def _migrate(wanted: list[tables.Node] | None) -> None:
    executor = MigrationExecutor(connection)
    leaves = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(leaves)
    executor.migrate(
        leaves, [step for step in plan if not wanted or (step[0].app_label, step[0].name) in wanted]
    )


@contextmanager
def _new_sqlite() -> Iterator[None]:
    """Work on a new file, and put it in the old one's place, which also replaces one that is corrupt."""
    real = connection.settings_dict["NAME"]
    connection.close()
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=Path(real).parent) as folder:
        connection.settings_dict["NAME"] = draft = Path(folder, "desk.sqlite3")
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real
        for suffix in ("-wal", "-shm"):
            Path(f"{real}{suffix}").unlink(missing_ok=True)
        draft.replace(real)


@contextmanager
def _new_postgresql() -> Iterator[None]:
    refuse_newer(present := tables.applied())
    with transaction.atomic():
        for table in [*(tables.models_at(present) if present else ()), *NOT_MODELS]:
            connection.cursor().execute(f"DROP TABLE IF EXISTS {tables.quote(table)} CASCADE")
        connection.cursor().execute("DROP FUNCTION IF EXISTS search_words, search_text")
        yield
    connection.cursor().execute("ANALYZE")


def _in_use() -> bool:
    try:
        with connection.cursor() as cursor:
            for table in set(SIGNS_OF_USE) & set(connection.introspection.table_names()):
                cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
                if cursor.fetchone():
                    return True
    except DatabaseError:
        return True
    return False


def _has_workers() -> bool:
    try:
        return any(live_workers(queue).exists() for queue in Queue)
    except DatabaseError:  # There are no tables yet, or they are beyond reading.
        return False
