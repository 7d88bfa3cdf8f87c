"""The review queue: which check a reviewer gets next, and keeping it theirs while they work."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations import filters, visibility
from annotations.models import Exposure, Skip, Turn
from annotations.subqueries import for_the_first_few, named_in
from factcheck.accounts.models import Role, User
from factcheck.claims.models import Check, ReviewState
from factcheck.claims.models.checks import IN_QUEUE

Ids = QuerySet[Check, int]


def waiting_for(user: User, chosen: Mapping[str, Any]) -> QuerySet[Check]:
    """Checks that this reviewer could be served, leaving aside who holds them now."""
    return _open_to(user, chosen).filter(_wanted(user, chosen))


def count_waiting(user: User, chosen: Mapping[str, Any]) -> int:
    # Naming the states leads SQLite to read the checks in the table's order, which is much quicker.
    return waiting_for(user, chosen).filter(review_state__in=[ReviewState.OPEN, ReviewState.SECOND]).count()


@transaction.atomic
def lease(
    user: User, chosen: Mapping[str, Any], *, count: int = 1, besides: Collection[int] = ()
) -> list[int]:
    """Lease `count` checks, starting with those already held, and return their ids in order.

    The review page holds some ahead. It names those in `besides`, which are renewed but not counted.
    """
    offered, wanted = _open_to(user, chosen), _wanted(user, chosen)
    # The lock keeps two requests by one person from each taking a check.
    turn, _ = Turn.objects.select_for_update().get_or_create(user=user)
    ids = _renew(user, offered.filter(wanted), besides)[:count]
    if (held := len(ids)) == count:
        return ids
    free = (
        offered.filter(_unheld())
        .select_for_update(skip_locked=True, of=["self"])
        .values_list("pk", flat=True)
    )
    ranked = free.filter(review_rank__isnull=False)
    if wanted:
        ranked = ranked.filter(
            for_the_first_few(wanted & ~Q(review_state=ReviewState.SETTLED), "review_rank")
        )
    while len(ids) < count and (pk := _pick(user, free.filter(wanted), ranked, turn.served)):
        Check.objects.filter(pk=pk).update(
            leased_to=user, leased_at=timezone.now(), leased_until=_lease_end()
        )
        ids.append(pk)
        turn.served += 1
    if len(ids) > held:
        turn.save(update_fields=["served"])
    return ids


@transaction.atomic
def skip(user: User, check_id: int) -> None:
    """Leave the check to others."""
    user.require(Role.REVIEWER, "review checks")
    check = get_object_or_404(Check.objects.only("pk"), pk=check_id)
    Skip.objects.bulk_create([Skip(for_check=check, user=user)], ignore_conflicts=True)
    Check.objects.filter(pk=check_id, leased_to=user).update(leased_to=None)


def skipped_by(user: User) -> QuerySet[Skip]:
    user.require(Role.REVIEWER, "review checks")
    return Skip.objects.filter(user=user, for_check__awaits_review=True)


def take_back(user: User, check_id: int) -> None:
    """After an undo, hold the check again unless someone else now does."""
    skipped_by(user).filter(for_check=check_id).delete()
    Check.objects.filter(IN_QUEUE, _unheld(), pk=check_id).update(leased_to=user, leased_until=_lease_end())


def release(user: User, check_ids: Collection[int]) -> None:
    user.require(Role.REVIEWER, "review checks")
    Check.objects.filter(pk__in=check_ids, leased_to=user).update(leased_to=None)


def _renew(user: User, waiting: QuerySet[Check], besides: Collection[int]) -> list[int]:
    """Renew what is still wanted, let the rest go, and return the renewed ids, oldest first."""
    held = list(Check.objects.filter(leased_to=user).order_by("leased_at").values_list("pk", flat=True))
    if not held:
        return []
    wanted = {*besides, *waiting.filter(pk__in=held).values_list("pk", flat=True)}
    if unwanted := set(held) - wanted:
        release(user, unwanted)
    Check.objects.filter(leased_to=user).update(leased_until=_lease_end())
    return [pk for pk in held if pk in wanted and pk not in besides]


def _open_to(user: User, chosen: Mapping[str, Any]) -> QuerySet[Check]:
    user.require(Role.REVIEWER, "review checks")
    unswayed = ~visibility.answered_by(user) & ~visibility.exposed_to(user, Exposure.Kind.ANSWERS)
    checks = Check.objects.filter(IN_QUEUE, Q(review_state=ReviewState.OPEN) | unswayed, ~_skipped(user))
    if "assignee" not in chosen:
        checks = checks.filter(Q(assignee=None) | Q(assignee=user) | Q(review_state=ReviewState.SECOND))
    return checks


def _wanted(user: User, chosen: Mapping[str, Any]) -> Q:
    return filters.condition(user, chosen, browsing=True) if chosen else Q()


def _pick(user: User, free: Ids, ranked: Ids, served: int) -> int | None:
    return next((pk for candidates in _in_order(user, free, ranked, served) for pk in candidates[:1]), None)


def _in_order(user: User, free: Ids, ranked: Ids, served: int) -> Iterator[Ids]:
    """Blind checks take their turns in the order of their random draw, never by what the model thinks.

    Otherwise the blind sample would lean toward hard cases, and understate the model.
    """
    share = settings.BLIND_SHARE
    # Asked on its own, this spares nearly every call the planning of a large query.
    if Check.objects.filter(IN_QUEUE, urgent=True).exists():
        yield free.filter(urgent=True).order_by(F("review_rank").asc(nulls_last=True), "pk")
    blind = Q(blind_draw__lt=share)
    if int((served + 1) * share) > int(served * share):
        yield ranked.filter(blind).exclude(visibility.prediction_visible(user)).order_by("blind_draw")
    # Negated, or SQLite would take the index of draws and sort nine tenths of the queue.
    yield ranked.filter(~blind).order_by("review_rank", "pk")
    yield ranked.filter(blind).order_by("blind_draw")
    yield free.filter(review_rank=None).order_by("pk")


@lru_cache(maxsize=1024)
def _skipped(user: User) -> Q:
    return named_in(Skip.objects.filter(user=user))


def _unheld() -> Q:
    return Q(leased_to=None) | Q(leased_until__lte=timezone.now())


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.REVIEW_LEASE_SECONDS)
