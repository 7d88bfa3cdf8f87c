from collections.abc import Sequence

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotations import visibility
from factcheck.accounts.models import User
from factcheck.claims.models import Check
from factcheck.claims.queries import checks_visible_to


def in_full(checks: QuerySet[Check]) -> QuerySet[Check]:
    return checks.select_related("claim__image", "evidence__image", "prediction", "assignee")


def open_check(user: User, check_id: int, *, browsing: bool = False) -> visibility.Seen:
    check = get_object_or_404(in_full(checks_visible_to(user)), pk=check_id)
    return visibility.show(user, [check], browsing=browsing)[0]


def open_leased(user: User, check_ids: Sequence[int]) -> list[visibility.Seen]:
    found = in_full(Check.objects.all()).in_bulk(check_ids)
    return visibility.show(user, [found[pk] for pk in check_ids if pk in found], browsing=True)
