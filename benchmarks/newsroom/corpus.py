"""Fills an empty desk with made-up checks, by set-based SQL."""

import json
import random
from contextlib import contextmanager
from dataclasses import asdict

from django.db import connection

from annotations.models import Annotation
from benchmarks.made_up import WORDS, ZIPF
from factcheck.accounts.models import User
from factcheck.claims.jobs.predictions import COLUMNS
from factcheck.claims.models import Check, Claim, Evidence, Prediction
from factcheck.library.models import Entry, Story
from verifier.labels import Label, TextRelation
from verifier.types import Result

PHRASES = 200_000
REVIEWERS = 50
LABELS = f"(ARRAY{[label.value for label in Label]})"
FILLED = [model._meta.db_table for model in (Claim, Evidence, Check, Prediction, Annotation, Story, Entry)]


def run(statement, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None


def fill(model, source, **columns):
    """Columns that are not named take their defaults."""
    table = model._meta.db_table
    rest = [
        f for f in model._meta.concrete_fields if f.column not in columns and not (f.null or f.primary_key)
    ]
    names = ", ".join(f'"{name}"' for name in (*columns, *(field.column for field in rest)))
    values = ", ".join([*(value.replace("%", "%%") for value in columns.values()), *["%s"] * len(rest)])
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in rest]
    run(
        f"INSERT INTO {table} ({names}) SELECT {values} FROM {source.replace('%', '%%')}",
        defaults,
    )
    run(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


@contextmanager
def without_indexes(tables):
    """Building them afterwards is several times faster. The rows are known to satisfy the keys."""
    keys = run(
        """SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE contype = 'f' AND conrelid::regclass::text = ANY(%s)""",
        [tables],
    )
    indexes = run(
        """SELECT indexname, indexdef FROM pg_indexes WHERE tablename = ANY(%s)
        AND indexname NOT IN (SELECT conname FROM pg_constraint)""",
        [tables],
    )
    for table, name, _ in keys:
        run(f'ALTER TABLE {table} DROP CONSTRAINT "{name}"')
    for name, _ in indexes:
        run(f'DROP INDEX "{name}"')
    yield
    for _, definition in indexes:
        run(definition)
    for table, name, definition in keys:
        run(f'ALTER TABLE {table} ADD CONSTRAINT "{name}" {definition} NOT VALID')


def build(count):
    """All are predicted, and three in ten are labelled, over 100 days. Ten checks share each document."""
    chance, documents = random.Random(0), count // 10
    words = chance.choices(WORDS, cum_weights=ZIPF, k=6 * PHRASES)
    phrases = [" ".join(words[start : start + 6]) for start in range(0, len(words), 6)]
    users = User.objects.bulk_create(User(username=f"reviewer{n}", role="reviewer") for n in range(REVIEWERS))
    run("SET maintenance_work_mem = '1GB'; SET work_mem = '256MB'; SELECT setseed(0)")
    run("CREATE TEMP TABLE phrase AS SELECT * FROM unnest(%s) WITH ORDINALITY AS p(text, id)", [phrases])
    run(
        f"""CREATE TEMP TABLE plan AS SELECT n, random() AS confidence, random() AS blind, random() AS second,
        random() < 0.3 AS labelled, {LABELS}[1 + n % 5] AS guess, 1 + n % {documents} AS document,
        {LABELS}[1 + (n + (random() < 0.3)::int) % 5] AS label, random() < 0.1 AS differs,
        now() - interval '100 days' * (1 - n / {count}.0) AS at FROM generate_series(1, {count}) n"""
    )
    run("ANALYZE plan, phrase")

    def text(source, length):
        joins = " ".join(
            f"JOIN phrase p{i} ON p{i}.id = 1 + abs(hashint8(n::bigint * {length} + {i})::bigint) % {PHRASES}"
            for i in range(length)
        )
        return f"{source} {joins} ORDER BY n", " || ' ' || ".join(f"p{i}.text" for i in range(length))

    with without_indexes([*FILLED, "check_search"]):
        source, body = text("plan", 2)
        fill(Claim, source, id="n", text=body, created_at="at", language="'en'")
        source, body = text(f"generate_series(1, {documents}) n", 5)
        fill(Evidence, source, id="n", text=body, digest="md5(n::text)")
        _fill_checks()
        for place, where in enumerate(("labelled", "labelled AND second < 0.1")):
            fill(
                Annotation,
                f"plan WHERE {where}",
                id=f"2 * n + {place}",
                for_check_id="n",
                prediction_id="n",
                predicted_label="guess",
                confidence="confidence",
                author_id=f"{users[0].pk} + (n + {place}) % {REVIEWERS}",
                label=f"CASE WHEN {place} = 1 AND differs THEN guess ELSE label END",
                blind_sample="blind < 0.1",
                saw_prediction="blind >= 0.1",
                created_at="at",
            )
        fill(Story, "plan", id="n", lead_id="n", last_at="at", heat="extract(epoch FROM at) / 86400")
        fill(Entry, "plan", id="n", claim_id="n", story_id="n", status="'done'")
        run(
            f"""WITH e AS MATERIALIZED (SELECT id, to_tsvector('simple', text) AS words FROM claims_evidence)
            INSERT INTO check_search SELECT c.id, to_tsvector('simple', c.text) || e.words
            FROM claims_claim c JOIN e ON e.id = 1 + c.id % {documents}"""
        )
    run("VACUUM ANALYZE")
    run("CHECKPOINT")


def _fill_checks():
    disputed = "labelled AND second < 0.1 AND differs AND guess <> label"
    fill(
        Check,
        "plan",
        id="n",
        claim_id="n",
        evidence_id="document",
        prediction_id="n",
        created_at="at",
        status="'done'",
        predicted_label="guess",
        confidence="confidence",
        review_rank="confidence",
        blind_draw="blind",
        second_draw="second",
        awaits_review="NOT labelled",
        review_state=f"CASE WHEN {disputed} THEN 'disputed' WHEN labelled THEN 'settled' ELSE 'open' END",
        final_label=f"CASE WHEN labelled AND NOT ({disputed}) THEN label ELSE '' END",
    )
    finding = {"part": "The claim", "passage": "The passage " * 12, "start": 0, "end": 40, "stance": "refute"}
    signals = asdict(Result(model_version="", text_relation=TextRelation.REFUTE)) | {"findings": [finding]}
    signals = {name: value for name, value in signals.items() if name not in (*COLUMNS, "label")}
    fill(
        Prediction,
        "plan",
        id="n",
        for_check_id="n",
        created_at="at",
        model_version="'synthetic'",
        label="guess",
        confidence="confidence",
        probabilities=f"'{json.dumps(dict.fromkeys(Label, 0.2))}'",
        signals=f"'{json.dumps(signals)}'",
        features=f"'{json.dumps({f'feature_{number}': 0.123456 for number in range(25)})}'",
    )
