"""The copy of an SQLite database that is made before its tables change."""

import logging
import sqlite3
from contextlib import closing
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from factcheck.config import ConfigError
from factcheck.data_folder import whole

logger = logging.getLogger(__name__)


def copy_before_upgrade(plan: list[Any] | None = None, **_: Any) -> None:
    if not plan or connection.vendor != "sqlite" or not MigrationRecorder(connection).applied_migrations():
        return
    path = settings.HOME / "upgrades" / f"desk-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    try:
        with whole(path) as draft, closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        raise ConfigError(f"Nothing was upgraded, since the database could not be copied: {error}") from error
    logger.info("Upgrading the database. It was first copied to %s", path)
