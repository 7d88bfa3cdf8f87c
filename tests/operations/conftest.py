import pytest

from tests.files.conftest import save, set_limit  # noqa: F401
from tests.imports.conftest import bring  # noqa: F401


@pytest.fixture
def own_storage(settings, tmp_path):
    """An empty folder for the test's files, which other tests' do not share."""
    default = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "files"}}
    settings.STORAGES = settings.STORAGES | {"default": default}
    return tmp_path / "files"
