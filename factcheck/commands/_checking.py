"""What the commands that run the models on a file have in common."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from factcheck.commands._output import SHOWN_FAILURES, Status
from verifier.catalog import PROFILES

if TYPE_CHECKING:
    from factcheck.files.rows import BadRow, Row
    from verifier.pipeline import Verifier
    from verifier.types import Case, Failure, Result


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
