import pytest

from tests.exports.helpers import export, json_rows


@pytest.fixture
def rows(db, tmp_path):
    return lambda **asked: json_rows(export(tmp_path / "rows.jsonl", **asked).read_text(encoding="utf-8"))


@pytest.fixture
def ids(rows):
    return lambda **asked: [row["check_id"] for row in rows(**asked)]
