from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

INDEXED = ("check", "evidence")
STATEMENTS = {
    "sqlite": [
        # Marks (M*) are part of a word in Indic scripts.
        f"""CREATE VIRTUAL TABLE {name}_search USING fts5(
            words, content='', columnsize=0, tokenize="unicode61 remove_diacritics 2 categories 'L* N* Co Mc Mn'")"""
        for name in INDEXED
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS unaccent",
        *(f"CREATE TABLE {name}_search ({name}_id bigint PRIMARY KEY, words tsvector NOT NULL)" for name in INDEXED),
        *(f"CREATE INDEX {name}_search_words ON {name}_search USING gin (words)" for name in INDEXED),
        # Without punctuation PostgreSQL splits words as SQLite does, rather than keeping links and <tags> apart.
        # In a script that has no spaces, each letter is a word.
        r"""CREATE FUNCTION search_text(text) RETURNS text LANGUAGE sql STABLE
            RETURN regexp_replace(
                regexp_replace(unaccent($1), '[!-/:-@\[-`{-~]', ' ', 'g'),
                '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g')""",
        # A tsvector holds 1 MB. A text with more distinct words than that is indexed by its beginning.
        """CREATE FUNCTION search_words(body text) RETURNS tsvector LANGUAGE plpgsql STABLE AS $$
            BEGIN
                RETURN to_tsvector('simple', search_text(body));
            EXCEPTION WHEN program_limit_exceeded THEN
                RETURN search_words(left(body, length(body) / 2));
            END $$""",
    ],
}


def create_index(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("claims", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
