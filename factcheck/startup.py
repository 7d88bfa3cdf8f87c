"""Makes the desk's database ready for a command."""

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from factcheck.config import ConfigError


def open_desk() -> None:
    """Set Django up, creating or upgrading the database if it needs it."""
    django.setup()
    try:
        with FileLock(settings.HOME / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        raise ConfigError(f"The database cannot be opened: {str(error).strip()}") from error
