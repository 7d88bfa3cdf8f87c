"""Pages of checks, filtered and sorted as a URL's parameters say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from annotations import filters, visibility
from factcheck import paging
from factcheck.accounts.models import User
from factcheck.claims.models import Check
from factcheck.claims.queries import checks_visible_to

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
        self.checks = checks_visible_to(user).filter(filters.condition(user, self.chosen, browsing=browsing))
        if self.sort in BY_CONFIDENCE:
            # A blind check's place in this order would give its confidence away.
            self.checks = self.checks.filter(visibility.prediction_visible(user), confidence__isnull=False)

    def page(self, checks: QuerySet[Check], size: int = paging.PAGE_SIZE) -> Page:
        """`checks` are this listing's, with whatever the caller loads beside each."""
        rows, next_cursor = paging.page(
            checks,
            self.cursor,
            size,
            by="confidence" if self.sort in BY_CONFIDENCE else "",
            descending=self.sort in ("newest", "most_sure"),
        )
        return Page(visibility.show(self.user, rows, browsing=self.browsing), next_cursor)
