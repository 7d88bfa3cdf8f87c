"""How workers share rows: each batch goes to one of them, and comes back if that one dies."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from factcheck.claims.models import Leasable, Status

MAX_ATTEMPTS = 5
CRASHED = f"The worker stopped or stalled each of the {MAX_ATTEMPTS} times that it tried this."

Row = TypeVar("Row", bound=Leasable)


@dataclass(frozen=True, slots=True)
class Lease(Generic[Row]):
    model: type[Row]
    ids: list[int]
    token: str

    def held(self) -> QuerySet[Row]:
        """The rows that are still ours. Every write goes through this, so a stalled worker writes nothing."""
        return self.model._default_manager.filter(pk__in=self.ids, lease_token=self.token)

    def renew(self) -> None:
        self.held().update(due_at=_lease_end())

    def finish(self) -> None:
        self.held().update(status=Status.DONE, due_at=None, lease_token="", error="")

    def fail(self, row_id: int, reason: str) -> None:
        self.held().filter(pk=row_id).update(status=Status.FAILED, due_at=None, lease_token="", error=reason)

    @transaction.atomic
    def retry(self, reason: str, *, first_wait: float = 1) -> None:
        """Try again later, waiting four times as long each time, until the attempts run out."""
        for row in self.held().select_for_update():
            if row.attempts >= MAX_ATTEMPTS:
                self.fail(row.pk, reason)
            else:
                due_at = timezone.now() + timedelta(seconds=first_wait * 4 ** (row.attempts - 1))
                self.held().filter(pk=row.pk).update(
                    status=Status.QUEUED, due_at=due_at, lease_token="", error=reason
                )


def due(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(due_at__lte=timezone.now()).order_by("priority", "id")


@transaction.atomic
def take(rows: QuerySet[Row], limit: int) -> Lease[Row] | None:
    """Lease up to `limit` due rows, all of the most pressing priority."""
    while found := list(
        due(rows).select_for_update(skip_locked=True).values_list("id", "priority", "attempts")[:limit]
    ):
        first, priority, attempts = found[0]
        # A row that was tried before runs alone, or one bad claim would fail its neighbours.
        ids = [first] if attempts else [row[0] for row in found if row[1:] == (priority, 0)]
        lease = Lease(rows.model, ids, secrets.token_hex(16))
        rows.filter(pk__in=ids).update(
            status=Status.RUNNING, due_at=_lease_end(), lease_token=lease.token, attempts=F("attempts") + 1
        )
        if attempts < MAX_ATTEMPTS:
            return lease
        lease.fail(first, CRASHED)
    return None


def give_back(rows: QuerySet[Row], *, wait: float = 0) -> None:
    """Return running rows to the queue without counting the attempt, which was no fault of theirs."""
    due_at = timezone.now() + timedelta(seconds=wait)
    rows.filter(due_at__isnull=False, status=Status.RUNNING).update(
        status=Status.QUEUED, due_at=due_at, lease_token="", attempts=F("attempts") - 1
    )


def afresh(priority: int) -> dict[str, Any]:
    """Field values that queue a row as if it were new. A run under way loses its lease."""
    return {
        "status": Status.QUEUED,
        "priority": priority,
        "due_at": timezone.now(),
        "attempts": 0,
        "lease_token": "",
        "error": "",
    }


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
