from typing import Any

from django.db.models import BooleanField, F, Func, Q, QuerySet
from django.db.models.expressions import RawSQL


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
