"""Full-text search over checks, and over the library's evidence.

The indexes are FTS5 on SQLite and tsvectors on PostgreSQL. They are kept here rather than by triggers,
which Django's migrations drop when they rebuild an SQLite table.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.backends.signals import connection_created
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.dispatch import receiver

from factcheck.claims.models import Check, Claim, Evidence

MAX_TERMS = 32
FEW_HITS = 1000
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so each letter is indexed.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True, slots=True)
class Index:
    table: str
    key: str
    text: str  # SQL for the words of a row `r`.
    source: str
    fields: tuple[str, ...]  # Those that `text` holds.


INDEXES: dict[type, Index] = {
    Check: Index(
        table="check_search",
        key="check_id",
        text="""external_id || ' ' || claim.text || ' ' || claim.ocr || ' '
            || COALESCE(e.title || ' ' || e.ocr || ' ' || e.text, '')""",
        source="""claims_check r JOIN claims_claim claim ON claim.id = r.claim_id
            LEFT JOIN claims_evidence e ON e.id = r.evidence_id""",
        fields=(
            "external_id",
            "claim__text",
            "claim__ocr",
            "evidence__title",
            "evidence__text",
            "evidence__ocr",
        ),
    ),
    Evidence: Index(
        table="evidence_search",
        key="evidence_id",
        text="title || ' ' || publisher || ' ' || ocr || ' ' || text",
        source="claims_evidence r",
        fields=("title", "publisher", "text", "ocr"),
    ),
}
ROWS = "r.id, search_words({text}) FROM {source} WHERE r.id IN"
TABLES = [each.table for each in INDEXES.values()]


def index(rows: QuerySet[Any]) -> None:
    """Add new checks or evidence to their index, in the transaction that creates them."""
    columns = "rowid, words" if _on_sqlite() else "{key}, words"
    _run("INSERT INTO {table}(" + columns + ") SELECT " + ROWS, rows)


def unindex(rows: QuerySet[Any]) -> None:
    """Call this before their text changes: FTS5 keeps no copy, and must be told what to forget."""
    if _on_sqlite():
        _run("INSERT INTO {table}({table}, rowid, words) SELECT 'delete', " + ROWS, rows)
    else:
        _run("DELETE FROM {table} WHERE {key} IN", rows)


@contextmanager
def reindexing(rows: QuerySet[Any]) -> Iterator[None]:
    """Wrap, inside a transaction, any change to the text of these rows."""
    unindex(rows)
    yield
    index(rows)


def rebuild() -> None:
    for model in (Check, Evidence):
        table = INDEXES[model].table
        connection.cursor().execute(
            f"INSERT INTO {table}({table}) VALUES ('delete-all')" if _on_sqlite() else f"TRUNCATE {table}"
        )
        index(model.objects.all())


def matching(model: type[Check | Evidence], query: str) -> Q:
    """Rows that hold every word or "quoted phrase". No other character is syntax."""
    searched = INDEXES[model]
    terms = [phrase or word for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', query.replace("\0", " "))]
    terms = [term for term in terms if term.strip()][:MAX_TERMS]
    # The index finds the rows with every letter of an unspaced term, and their text says if it is there.
    unspaced = [term for term in terms if UNSPACED.search(term)]
    letters = list(dict.fromkeys(UNSPACED.findall("".join(unspaced))))[:MAX_TERMS]
    words = [term for term in terms if term not in unspaced] + letters
    words = [word for word in words if re.search(r"[^\W_]", word)]
    if words:
        return Q(pk__in=_hits(searched, words)) & _containing(unspaced, searched.fields)
    if terms and model is Check:  # Such as an emoji, which no index holds. Only claims are quick to read.
        return Q(claim__in=Claim.objects.filter(_containing(terms, ("text", "ocr"))))
    return Q(pk__in=[]) if terms else Q()


@receiver(connection_created)
def define_words(connection: Any, **_: Any) -> None:
    """PostgreSQL has this function from a migration."""
    if connection.vendor == "sqlite":
        connection.connection.create_function("search_words", 1, _spaced, deterministic=True)


def _spaced(text: str) -> str:
    return text if text.isascii() else UNSPACED.sub(r" \g<0> ", text)


def _containing(terms: list[str], fields: tuple[str, ...]) -> Q:
    return Q(*(Q(*((f"{field}__contains", term) for field in fields), _connector=Q.OR) for term in terms))


def _hits(searched: Index, terms: list[str]) -> RawSQL | list[int]:
    table, key = searched.table, searched.key
    if _on_sqlite():
        return RawSQL(f"SELECT rowid FROM {table} WHERE words MATCH %s", [" ".join(f'"{t}"' for t in terms)])
    phrases = " && ".join(["phraseto_tsquery('simple', search_text(%s))"] * len(terms))
    hits = f"SELECT {key} FROM {table} WHERE words @@ %s::tsquery"
    newest = f"SELECT * FROM {table} ORDER BY {key} DESC LIMIT {2 * FEW_HITS}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {phrases}", terms)  # Once, or PostgreSQL would work it out for every row.
        query = cursor.fetchone()
        # For a page of results PostgreSQL walks back from the newest row, which is quick only if many match.
        # Collecting the hits is quick only if few do. The newest rows tell which it is.
        cursor.execute(f"SELECT 1 FROM ({newest}) newest WHERE words @@ %s::tsquery LIMIT 20", query)
        if cursor.rowcount < 20:
            cursor.execute(f"WITH hits AS MATERIALIZED ({hits}) SELECT * FROM hits LIMIT {FEW_HITS}", query)
            if cursor.rowcount < FEW_HITS:
                return [pk for (pk,) in cursor.fetchall()]
    return RawSQL(hits, query)


def _on_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _run(statement: str, rows: QuerySet[Any]) -> None:
    with suppress(EmptyResultSet), connection.cursor() as cursor:
        selection, parameters = rows.values("pk").query.sql_with_params()
        cursor.execute(f"{statement.format_map(asdict(INDEXES[rows.model]))} ({selection})", parameters)
