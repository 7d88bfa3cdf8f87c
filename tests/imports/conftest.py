import pytest

from annotations.imports.services import import_now
from factcheck.files.table import open_table
from tests.files.conftest import save, set_limit  # noqa: F401
from tests.files.web import web  # noqa: F401


@pytest.fixture
def bring(db, save):  # noqa: F811
    """Import a file as the command does."""

    def bring(content, name="claims.csv", *, private=False, progress=lambda *_: None):
        with open_table(save(content, name)) as table:
            return import_now(table, private=private, licence="", progress=progress)

    return bring
