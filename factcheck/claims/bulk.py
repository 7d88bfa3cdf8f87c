"""Inserts many rows several times faster than `bulk_create`, which prepares each value of each row."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone


@transaction.atomic(savepoint=False)
def insert(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Return the new ids, in order. Rows map the same attribute names to values that the driver takes.

    The other fields get their defaults.
    """
    if not rows:
        return []
    fields = [
        field
        for field in model._meta.concrete_fields
        if field.attname in rows[0] or field.has_default() or not (field.null or field.primary_key)
    ]
    values = list(zip(*(_column(field, rows) for field in fields), strict=True))
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"{statement}({', '.join(['%s'] * len(fields))})", values)
            # Nothing else writes during our transaction, so the ids follow one another.
            (last,) = cursor.execute("SELECT last_insert_rowid()").fetchone()
            return list(range(last - len(rows) + 1, last + 1))
        # psycopg2 writes a tuple as a row of values.
        cursor.execute(f"{statement}{', '.join(['%s'] * len(values))} RETURNING id", values)
        return sorted(pk for (pk,) in cursor.fetchall())


def _column(field: models.Field, rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    if field.attname in rows[0]:
        values = [row[field.attname] for row in rows]
        if isinstance(field, models.DateField | models.BooleanField):
            prepared = {value: _prepare(field, value) for value in set(values)}
            return [prepared[value] for value in values]
        return values
    if field.has_default() and callable(field.default) and field.default not in (timezone.now, list, dict):
        return [field.default() for _ in rows]
    return [_prepare(field, field.get_default())] * len(rows)


def _prepare(field: models.Field, value: Any) -> Any:
    value = field.get_db_prep_save(value, connection)
    # sqlite3 is quick only with the exact types int, float and str.
    if isinstance(value, bool) and connection.vendor == "sqlite":
        return int(value)
    return value.value if isinstance(value, Enum) else value
