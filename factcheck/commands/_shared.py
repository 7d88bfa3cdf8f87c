"""What several commands need."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

QUEUES = ("models", "io", "train")
ROLES = ("submitter", "reviewer", "editor", "admin")
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
FILE = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeated NAME=VALUE option."""
    if any("=" not in text for text in texts):
        raise click.BadParameter(f"Write it as {option.metavar}.")
    return dict(text.split("=", 1) for text in texts)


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


@contextmanager
def only_server() -> Iterator[None]:
    """Hold the data folder, so that no site can start on it meanwhile."""
    from django.conf import settings
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(settings.HOME / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise click.ClickException(f"A desk is already running on the data folder {settings.HOME}.") from None
    with lock:
        yield


def stop_on_signals() -> None:
    """Treat a polite kill as Ctrl-C, and hear Ctrl-C even when started in the background."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
