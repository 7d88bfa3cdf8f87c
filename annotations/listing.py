"""Pages of checks, filtered and sorted as a URL's parameters say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from annotations import filters, visibility
from annotations.subqueries import for_the_first_few
from factcheck import paging
from factcheck.accounts.models import User
from factcheck.claims.models import Check
from factcheck.claims.queries import visible_to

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


class Listing:
    """The `checks` that match. Raises ValidationError for a bad filter or order."""

    def __init__(self, user: User, parameters: Mapping[str, Any], *, browsing: bool = False) -> None:
        self.user, self.browsing, self.cursor = user, browsing, parameters.get("cursor")
        self.chosen, self.sort = filters.parse(parameters), parameters.get("sort") or "newest"
        if self.sort not in SORTS:
            raise ValidationError({"sort": f"Choose one of {', '.join(SORTS)}."})
        self.filters = filters.condition(user, self.chosen, browsing=browsing)
        self.allowed = visible_to(user)
        if self.sort in BY_CONFIDENCE:
            # A blind check's place in this order would give its confidence away.
            self.allowed &= visibility.prediction_visible(user) & Q(confidence__isnull=False)

    @property
    def checks(self) -> QuerySet[Check]:
        return Check.objects.filter(self.allowed, self.filters)

    def page(self, loading: QuerySet[Check], size: int = paging.PAGE_SIZE) -> Page:
        """`loading` holds every check, and says what to load with each."""
        by_confidence = self.sort in BY_CONFIDENCE
        wanted = self.filters
        if by_confidence and self.chosen:
            wanted = for_the_first_few(wanted, "confidence")
        rows, next_cursor = paging.page(
            loading.filter(self.allowed, wanted),
            self.cursor,
            size,
            by="confidence" if by_confidence else "",
            descending=self.sort in ("newest", "most_sure"),
        )
        return Page(visibility.show(self.user, rows, browsing=self.browsing), next_cursor)
