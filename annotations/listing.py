"""Pages of checks. A page starts after the last row of the one before, so a deep page costs no more."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from annotations import filters, visibility
from factcheck.accounts.models import User
from factcheck.claims.models import Check
from factcheck.claims.queries import checks_visible_to

PAGE_SIZE = 30
SORTS = {
    "newest": "Newest first",
    "oldest": "Oldest first",
    "least_sure": "Least sure first",
    "most_sure": "Most sure first",
}
BY_CONFIDENCE = ("least_sure", "most_sure")


@dataclass(frozen=True, slots=True)
class Page:
    checks: list[visibility.Seen]
    next_cursor: str | None


def matching(user: User, parameters: Mapping[str, Any], *, browsing: bool = False) -> QuerySet[Check]:
    checks = checks_visible_to(user).filter(
        filters.condition(user, filters.parse(parameters), browsing=browsing)
    )
    if _sort(parameters) in BY_CONFIDENCE:
        # A blind check's place in this order would give its confidence away.
        checks = checks.filter(visibility.prediction_visible(user), confidence__isnull=False)
    return checks


def page(
    user: User,
    checks: QuerySet[Check],
    parameters: Mapping[str, Any],
    *,
    size: int = PAGE_SIZE,
    browsing: bool = False,
) -> Page:
    """One page of `checks`, which come from `matching`."""
    sort = _sort(parameters)
    sign = "-" if sort in ("newest", "most_sure") else ""
    keys = ("confidence", "pk") if sort in BY_CONFIDENCE else ("pk",)
    if cursor := parameters.get("cursor"):
        checks = checks.filter(_after(cursor, keys, "lt" if sign else "gt"))
    rows = list(checks.order_by(*(sign + key for key in keys))[: size + 1])
    next_cursor = "_".join(repr(getattr(rows[size - 1], key)) for key in keys) if len(rows) > size else None
    return Page(visibility.show(user, rows[:size], browsing=browsing), next_cursor)


def _sort(parameters: Mapping[str, Any]) -> str:
    if (sort := parameters.get("sort") or "newest") not in SORTS:
        raise ValidationError({"sort": f"Choose one of {', '.join(SORTS)}."})
    return sort


def _after(cursor: str, keys: tuple[str, ...], beyond: str) -> Q:
    try:
        *confidence, pk = cursor.split("_")
        after = Q(**{f"pk__{beyond}": int(pk)})
        if "confidence" in keys:
            (value,) = map(float, confidence)
            # The plain bound is what lets the database seek in its index.
            after = Q(**{f"confidence__{beyond}e": value}) & (Q(**{f"confidence__{beyond}": value}) | after)
    except ValueError:
        raise ValidationError(
            {"cursor": "This is not a cursor for this order. Start from the first page."}
        ) from None
    return after
