"""Inserts many rows several times faster than `bulk_create`, which prepares each value of each row."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection, models
from django.utils import timezone

MAX_PARAMETERS = 30_000  # SQLite takes 32,766.


def insert(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Return the new ids, in order. Rows map the same attribute names to values that the driver takes.

    The other fields get their defaults.
    """
    if not rows:
        return []
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = [_column(field, rows) for field in fields]
    values = [value for row in zip(*columns, strict=True) for value in row]
    quote = connection.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    one_row = f"({', '.join(['%s'] * len(fields))})"
    step = MAX_PARAMETERS // len(fields) * len(fields)
    ids: list[int] = []
    with connection.cursor() as cursor:
        for start in range(0, len(values), step):
            chunk = values[start : start + step]
            placeholders = ", ".join([one_row] * (len(chunk) // len(fields)))
            cursor.execute(f"INSERT INTO {into} VALUES {placeholders} RETURNING id", chunk)
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def _column(field: models.Field, rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    if field.attname in rows[0]:
        values = [row[field.attname] for row in rows]
        if isinstance(field, models.DateField):
            prepared = {value: field.get_db_prep_save(value, connection) for value in set(values)}
            return [prepared[value] for value in values]
        return values
    if field.has_default() and callable(field.default) and field.default not in (timezone.now, list, dict):
        return [field.get_db_prep_save(field.default(), connection) for _ in rows]
    return [field.get_db_prep_save(field.get_default(), connection)] * len(rows)
