"""Makes the desk's database ready for a command."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from factcheck.config import ConfigError


def open_desk() -> None:
    """Set Django up, creating or upgrading the database if it needs it."""
    django.setup()
    with plain_database_errors(), migration_lock():
        executor = MigrationExecutor(connection)
        if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
            refuse_newer(executor.loader.applied_migrations)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def plain_database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise ConfigError(f"The database cannot be used: {str(error).strip()}") from error


@contextmanager
def migration_lock() -> Iterator[None]:
    """One process at a time changes the tables, on whichever host."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(hashtext('factcheck migrate'))")
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(hashtext('factcheck migrate'))")


def unknown(migrations: Iterable[tuple[str, str]]) -> list[str]:
    known = MigrationLoader(None).disk_migrations
    return sorted(".".join(node) for node in migrations if node not in known)


def refuse_newer(migrations: Iterable[tuple[str, str]]) -> None:
    """Old code would write rows that the newer tables read wrongly."""
    if names := unknown(migrations):
        raise ConfigError(
            f"This database belongs to a later version, or to another program: it has had {names[0]}. "
            "Upgrade Factcheck Desk, or check DATABASE_URL."
        )
