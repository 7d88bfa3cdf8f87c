# ruff: noqa: E501
from django.db import migrations

STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE evidence_search USING fts5(
            words, content='', columnsize=0, tokenize="unicode61 remove_diacritics 2 categories 'L* N* Co Mc Mn'")""",
        "INSERT INTO evidence_search(rowid, words) SELECT id, title || ' ' || publisher || ' ' || ocr || ' ' || text FROM claims_evidence",
    ],
    "postgresql": [
        "CREATE TABLE evidence_search (evidence_id bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX evidence_search_words ON evidence_search USING gin (words)",
        r"""CREATE OR REPLACE FUNCTION search_text(text) RETURNS text LANGUAGE sql STABLE
            RETURN regexp_replace(
                regexp_replace(unaccent($1), '[!-/:-@\[-`{-~]', ' ', 'g'),
                '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g')""",
    ],
}


def create_index(apps, schema_editor):  # type: ignore[no-untyped-def]
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("claims", "0002_search")]
    operations = [migrations.RunPython(create_index)]
