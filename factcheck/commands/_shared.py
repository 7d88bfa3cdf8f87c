"""What several commands need."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click

QUEUES = ("models", "io", "train")
ROLES = ("submitter", "reviewer", "editor", "admin")
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


@contextmanager
def desk() -> Iterator[None]:
    """Open the database, and turn a service's refusal into the command's error message."""
    from django.core.exceptions import ValidationError

    from factcheck.startup import open_desk

    open_desk()
    try:
        yield
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from error


def stop_on_signals() -> None:
    """Treat a polite kill as Ctrl-C, and hear Ctrl-C even when started in the background."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
