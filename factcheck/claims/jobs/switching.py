"""Keeps a worker on the active model. The next one loads beside the last, which answers meanwhile."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from factcheck.claims.models import ModelVersion
from factcheck.config import ConfigError
from verifier.types import ModelsUnavailable

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

logger = logging.getLogger(__name__)

RETRY_SECONDS = 30
# A new head loads well within this, so the very next check gets it.
PATIENCE_SECONDS = 0.5


def explain(error: BaseException) -> str:
    """Log why models did not load, and say it in words."""
    expected = isinstance(error, ModelsUnavailable | ConfigError)
    message = (
        str(error) if expected else f"The models could not be loaded ({type(error).__name__}). See the log."
    )
    logger.error(message, exc_info=None if expected else error)
    return message


class Switch:
    """One attempt to load a version."""

    def __init__(self, version: ModelVersion | None, load: Callable[[], "Verifier"]) -> None:
        self.version_id = version.pk if version else None
        self.loaded: Future[Verifier] = Future()
        self.retry_at: float | None = None
        threading.Thread(target=self._load, args=[load], daemon=True).start()
        wait([self.loaded], PATIENCE_SECONDS)

    def _load(self, load: Callable[[], "Verifier"]) -> None:
        try:
            self.loaded.set_result(load())
        except Exception as error:
            self.loaded.set_exception(error)

    @property
    def needs_attention(self) -> bool:
        return self.loaded.done() and time.monotonic() >= (self.retry_at or 0)

    def serves(self, version_id: int | None) -> bool:
        """False once it is time to start another."""
        return self.version_id == version_id and not (self.retry_at and self.needs_attention)

    def outcome(self) -> "Verifier | None":
        if not self.needs_attention:
            return None
        error = self.loaded.exception()
        ModelVersion.objects.filter(pk=self.version_id or 0).update(error=explain(error) if error else "")
        if error:
            self.retry_at = time.monotonic() + RETRY_SECONDS
        return None if error else self.loaded.result()
