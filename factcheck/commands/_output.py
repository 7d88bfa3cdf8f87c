"""How commands speak: errors in plain words, progress, and the file that they write."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from verifier.systems import TrainingError

SHOWN_FAILURES = 20


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns what a person can put right into a message and an exit status, with no traceback."""
    from factcheck.files.rows import FileError
    from verifier.types import ModelsUnavailable

    try:
        yield
    except (FileError, ModelsUnavailable, TrainingError) as error:
        raise click.ClickException(str(error)) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(
            f"{error.filename or 'A file'} cannot be used: {error.strerror}."
        ) from error


@contextmanager
def output_file(path: Path | None, source: Path) -> Iterator[IO[str]]:
    """Standard output, or a file that takes the name `path` only once it is complete."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        sys.stdout.flush()
        return
    if path.exists() and path.samefile(source):
        raise click.UsageError("The output would overwrite the input. Choose another name.")
    special = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if special else path.with_name(f"{path.name}.partial")
    with draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream
    if not special:
        draft.replace(path)


class Status:
    """Progress on stderr: one line redrawn in a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._topic = ""
        self._shown_at = 0.0

    def __call__(self, sentence: str, fraction: float | None) -> None:
        if sentence != self._topic or time.monotonic() - self._shown_at > (0.2 if self._terminal else 15):
            self._topic, self._shown_at = sentence, time.monotonic()
            line = sentence + ("" if fraction is None else f": {fraction:.0%}")
            self.say(line, keep=not self._terminal)

    def say(self, line: str, *, keep: bool = True) -> None:
        click.echo("\r\x1b[K" * self._terminal + line, err=True, nl=keep)
