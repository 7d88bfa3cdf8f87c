import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.core.files.storage import default_storage


@contextmanager
def on_disk(name: str) -> Iterator[Path]:
    """A stored upload as a local file, which the readers need."""
    with ExitStack() as stack:
        try:
            path = Path(default_storage.path(name))
        except NotImplementedError:  # It is in S3.
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "upload")
            with default_storage.open(name) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        yield path
