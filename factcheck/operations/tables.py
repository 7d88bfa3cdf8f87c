"""Every model's rows as lines of JSON, which SQLite and PostgreSQL both write and read."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

Model = type[models.Model]
Node = tuple[str, str]

BATCH = 200  # Evidence can run to a megabyte a row.
# A session is as good as a password, and the rest is about processes that will not be running.
NOT_KEPT = {"django_session", "accounts_guess", "accounts_receipt", "claims_worker"}
quote = connection.ops.quote_name


def applied() -> list[Node]:
    return sorted(MigrationLoader(connection).applied_migrations)


def models_at(migrations: list[Node]) -> dict[str, Model]:
    """The models by table, as they were once these migrations had run."""
    state = MigrationLoader(None).project_state(migrations)
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if not model._meta.proxy}


def columns(model: Model) -> list[str]:
    return [str(field.column) for field in model._meta.local_concrete_fields]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, while others go on writing."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            connection.connection.rollback()


def dump(model: Model) -> Iterator[list[bytes]]:
    """Batches of lines, in the order of `columns`."""
    encode = json.JSONEncoder(default=_as_text, ensure_ascii=False, separators=(",", ":")).encode
    names = ", ".join(map(quote, columns(model)))
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {names} FROM {quote(model._meta.db_table)}")
        while rows := cursor.fetchmany(BATCH):
            yield [f"{encode(row)}\n".encode() for row in rows]


def load(model: Model, names: list[str], lines: Iterator[bytes]) -> None:
    binary = [names.index(str(f.column)) for f in model._meta.fields if isinstance(f, models.BinaryField)]
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, names))}) VALUES "
    with connection.cursor() as cursor:
        while rows := [_row(line, binary) for line in islice(lines, BATCH)]:
            if connection.vendor == "sqlite":
                cursor.executemany(f"{statement}({', '.join(['%s'] * len(names))})", rows)
            else:
                # psycopg2 writes a tuple as a row of values.
                cursor.execute(statement + ", ".join(["%s"] * len(rows)), rows)


def _row(line: bytes, binary: Iterable[int]) -> Any:
    row = json.loads(line)
    for place in binary:
        row[place] = None if row[place] is None else base64.b64decode(row[place])
    return tuple(row)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    # Both connections speak UTC, and SQLite compares times as text, so they take its one spelling.
    return str(value.replace(tzinfo=None) if isinstance(value, datetime) else value)
