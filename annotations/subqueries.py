"""Conditions on checks, written so that the database finds a quick way to test them."""

from typing import Any

from django.db import connection
from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import IsNull

from factcheck.claims.models import Check

FEW = 1000


def named_in(rows: QuerySet[Any]) -> Q:
    """Checks that one of these rows is `for_check`, as a condition that is worth caching.

    It is `Exists` with its SQL already written. Django takes longer to compile a subquery than the
    database takes to run it, and the queue would compile several for each check that it serves.
    """
    subquery = RawSQL(*rows.values(named=F("for_check")).query.sql_with_params())
    options = {
        # Without the offset, PostgreSQL may read all of a reviewer's rows to test one check.
        "template": "EXISTS(SELECT 1 FROM %(expressions)s LIMIT 1 OFFSET 0)",
        "arg_joiner": " found WHERE found.named = ",
    }
    return Q(Func(subquery, F("pk"), output_field=BooleanField(), **options))


def for_the_first_few(condition: Q, by: str) -> Q:
    """The same condition, for a query that takes the first few of the checks that have the number `by`.

    If few checks meet it, they should be found and sorted. If many do, the order's index should be walked
    until enough turn up. PostgreSQL tells which from its statistics, and SQLite must be shown.
    """
    if connection.vendor != "sqlite":
        return condition
    has_number = IsNull(F(by) + 0, False)  # Written so that the order's index is of no use for it.
    meeting = Check.objects.filter(condition, has_number).values_list("pk", flat=True)
    some = list(meeting[: FEW + 1])
    return Q(Exists(meeting.filter(pk=OuterRef("pk")))) if len(some) > FEW else Q(pk__in=some)
