"""Full-text search over each check's claim, evidence and the text in their images.

The index is FTS5 on SQLite and a tsvector on PostgreSQL. It is kept here rather than by triggers,
which Django's migrations drop when they rebuild an SQLite table.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from factcheck.claims.models import Check

MAX_TERMS = 32
FEW_HITS = 1000
FIELDS = ("claim__text", "claim__ocr", "evidence__title", "evidence__text", "evidence__ocr")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so no index finds them.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
TEXT = """external_id || ' ' || claim.text || ' ' || claim.ocr || ' '
    || COALESCE(e.title || ' ' || e.ocr || ' ' || e.text, '')"""
SOURCE = """FROM claims_check c JOIN claims_claim claim ON claim.id = c.claim_id
    LEFT JOIN claims_evidence e ON e.id = c.evidence_id WHERE c.id IN"""


def index(checks: QuerySet[Check]) -> None:
    """Add new checks to the index, in the transaction that creates them."""
    if connection.vendor == "sqlite":
        _run(f"INSERT INTO check_search(rowid, words) SELECT c.id, {TEXT} {SOURCE}", checks)
    else:
        _run(f"INSERT INTO check_search(check_id, words) SELECT c.id, search_words({TEXT}) {SOURCE}", checks)


def unindex(checks: QuerySet[Check]) -> None:
    """Call this before their text changes: FTS5 keeps no copy, and must be told what to forget."""
    if connection.vendor == "sqlite":
        _run(
            f"INSERT INTO check_search(check_search, rowid, words) SELECT 'delete', c.id, {TEXT} {SOURCE}",
            checks,
        )
    else:
        _run("DELETE FROM check_search WHERE check_id IN", checks)


def rebuild() -> None:
    sqlite = connection.vendor == "sqlite"
    connection.cursor().execute(
        "INSERT INTO check_search(check_search) VALUES ('delete-all')" if sqlite else "TRUNCATE check_search"
    )
    index(Check.objects.all())


@contextmanager
def reindexing(checks: QuerySet[Check]) -> Iterator[None]:
    """Wrap, inside a transaction, any change to the text of these checks."""
    unindex(checks)
    yield
    index(checks)


def matching(query: str) -> Q:
    """Checks that hold every word or "quoted phrase". No other character is syntax."""
    terms = [phrase or word for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', query.replace("\0", " "))]
    terms = [term for term in terms if term.strip()][:MAX_TERMS]
    words = [term for term in terms if re.search(r"[^\W_]", term) and not UNSPACED.search(term)]
    condition = Q(pk__in=_hits(words)) if words else Q()
    for term in terms:
        # Punctuation among words means nothing. Alone, as an emoji may be, it is looked for as written.
        if UNSPACED.search(term) or not words:
            condition &= Q(*((f"{field}__contains", term) for field in FIELDS), _connector=Q.OR)
    return condition


def _hits(terms: list[str]) -> RawSQL | list[int]:
    if connection.vendor == "sqlite":
        return RawSQL(
            "SELECT rowid FROM check_search WHERE words MATCH %s", [" ".join(f'"{t}"' for t in terms)]
        )
    phrases = " && ".join(["phraseto_tsquery('simple', search_text(%s))"] * len(terms))
    hits = f"SELECT check_id FROM check_search WHERE words @@ ({phrases})"
    # For a page of results PostgreSQL walks back from the newest check, which is quick only if many match.
    # Collecting the hits is quick only if few do. The newest checks tell which it is.
    newest = f"SELECT * FROM check_search ORDER BY check_id DESC LIMIT {2 * FEW_HITS}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM ({newest}) newest WHERE words @@ (SELECT {phrases}) LIMIT 20", terms)
        if cursor.rowcount < 20:
            cursor.execute(f"WITH hits AS MATERIALIZED ({hits}) SELECT * FROM hits LIMIT {FEW_HITS}", terms)
            if cursor.rowcount < FEW_HITS:
                return [pk for (pk,) in cursor.fetchall()]
    return RawSQL(hits, terms)


def _run(statement: str, checks: QuerySet[Check]) -> None:
    selection, parameters = checks.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"{statement} ({selection})", parameters)
