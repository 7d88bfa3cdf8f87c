import pytest

from tests.files.web import web  # noqa: F401


@pytest.fixture
def settle(work):
    """Run everything that is due, search included."""

    def run():
        work("io")
        work(search=True)

    return run
