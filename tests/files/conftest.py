import pytest

from factcheck.config import limits
from tests.files.helpers import rows_of
from tests.files.web import web  # noqa: F401


@pytest.fixture
def save(tmp_path):
    def save(content, name="claims.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, name="claims.csv", **options: rows_of(save(content, name), **options)


@pytest.fixture
def set_limit(monkeypatch):
    def set_limit(name, value):
        monkeypatch.setenv(f"FACTCHECK_MAX_{name}", str(value))
        limits.cache_clear()

    yield set_limit
    limits.cache_clear()
