"""A page starts after the last row of the one before, so a deep page costs no more than the first."""

from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet

PAGE_SIZE = 30

Row = TypeVar("Row", bound=Model)


def page(
    rows: QuerySet[Row], cursor: str | None, size: int, *, by: str = "", descending: bool = True
) -> tuple[list[Row], str | None]:
    """One page, and the next one's cursor. The order is by the number field `by`, if any, then by id."""
    keys = (by, "pk") if by else ("pk",)
    if cursor:
        rows = rows.filter(_after(cursor, by, "lt" if descending else "gt"))
    found = list(rows.order_by(*("-" * descending + key for key in keys))[: size + 1])
    following = "_".join(repr(getattr(found[size - 1], key)) for key in keys) if len(found) > size else None
    return found[:size], following


def _after(cursor: str, by: str, beyond: str) -> Q:
    try:
        *leading, pk = cursor.split("_")
        after = Q((f"pk__{beyond}", int(pk)))
        if by:
            (value,) = map(float, leading)
            # The plain bound is what lets the database seek in its index.
            after = Q((f"{by}__{beyond}e", value)) & (Q((f"{by}__{beyond}", value)) | after)
    except ValueError:
        raise ValidationError(
            {"cursor": "This is not a cursor for this order. Start from the first page."}
        ) from None
    return after
