"""What the commands that run the models on a file have in common."""

import io
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from verifier.catalog import PROFILES

if TYPE_CHECKING:
    from factcheck.files.rows import BadRow, Row
    from verifier.pipeline import Verifier
    from verifier.types import Case, Failure, Result

SHOWN_FAILURES = 20


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    profile = click.option(
        "--profile",
        type=click.Choice(list(PROFILES)),
        help="Which models to run.  [default: standard on a CPU, accurate on a GPU]",
    )
    model = click.option(
        "--model",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder with a trained model, to use instead of the shipped one.",
    )
    return profile(model(command))


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns what a person can put right into a message and an exit status, with no traceback."""
    from factcheck.files.rows import FileError
    from verifier.types import ModelsUnavailable

    try:
        yield
    except (FileError, ModelsUnavailable) as error:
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


class Run:
    """Checks a file's rows in order, reporting progress and each failure as it goes."""

    def __init__(self, verifier: "Verifier") -> None:
        self.verifier = verifier
        self.status = Status()
        self.done = self.failed = 0
        verifier.report_to(self.status)

    def check(
        self, rows: Iterable["Row | BadRow"], total: int
    ) -> Iterator[tuple["Row | BadRow", "Result | Failure"]]:
        from factcheck.files.rows import Row
        from verifier.matching.ratings import heed_rating
        from verifier.types import Failure

        pending: deque[Row | BadRow] = deque()

        def cases() -> Iterator["Case | Failure"]:
            for row in rows:
                pending.append(row)
                yield _case(row)

        noted: set[str] = set()  # Each note is shown once, at the first row that has it.
        started = time.monotonic()
        for outcome in self.verifier.stream(cases()):
            row = pending.popleft()
            if isinstance(row, Row):
                outcome = heed_rating(self.verifier, outcome, row.claim, row.evidence, row.evidence_rating)
            self.done += 1
            self.failed += isinstance(outcome, Failure)
            if isinstance(outcome, Failure) and self.failed <= SHOWN_FAILURES:
                self.status.say(f"{row.where}: {outcome.reason}")
            for note in () if isinstance(outcome, Failure) else outcome.notes:
                if note not in noted:
                    noted.add(note)
                    self.status.say(f"{row.where}: {note}")
            self.status(f"Checking {total:,} rows", self.done / total)
            yield row, outcome
        failures = f" {self.failed:,} failed." if self.failed else ""
        self.status.say(
            f"Checked {self.done:,} of {total:,} rows in {time.monotonic() - started:.1f} s.{failures}"
        )


def _case(row: "Row | BadRow") -> "Case | Failure":
    from factcheck.files.rows import BadRow
    from verifier.images import ImageError
    from verifier.types import Failure

    if isinstance(row, BadRow):
        return Failure(row.cause)
    try:
        return row.case()
    except ImageError as error:
        return Failure(str(error))
