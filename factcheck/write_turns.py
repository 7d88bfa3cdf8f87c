"""Makes SQLite's writers take turns.

SQLite's waiting writers only try again now and then, so an import that begins each batch as it ends the
last could keep a reviewer waiting for seconds. Here whoever waits holds a second lock, which all must pass.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from filelock import FileLock

PATIENCE_SECONDS = 10
WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


@receiver(connection_created)
def take_turns(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite" and _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)


def _in_turn(execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any) -> Any:
    if context["connection"].connection.in_transaction or not sql.startswith(WRITES):
        return execute(sql, parameters, many, context)
    with ExitStack() as turn:
        with suppress(OSError):  # A time-out or a full disk. SQLite's own lock is what keeps the data safe.
            turn.enter_context(FileLock(settings.HOME / "turn.lock").acquire(PATIENCE_SECONDS, 0.005))
        return execute(sql, parameters, many, context)
