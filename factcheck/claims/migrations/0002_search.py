from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        # Marks (M*) are part of a word in Indic scripts.
        """CREATE VIRTUAL TABLE check_search USING fts5(
            words, content='', columnsize=0, tokenize="unicode61 remove_diacritics 2 categories 'L* N* Co Mc Mn'")""",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS unaccent",
        "CREATE TABLE check_search (check_id bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX check_search_words ON check_search USING gin (words)",
        # Without punctuation PostgreSQL splits words as SQLite does, rather than keeping links and <tags> apart.
        r"""CREATE FUNCTION search_text(text) RETURNS text LANGUAGE sql STABLE
            RETURN regexp_replace(unaccent($1), '[!-/:-@\[-`{-~]', ' ', 'g')""",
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
