from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from factcheck.commands._output import plain_errors
from factcheck.commands._shared import FILE, FOLDER
from factcheck.commands._systems import Request, system_options
from verifier.systems import FACTIFY_SCORES, NAMES, TWITTER_COMMS, TrainingError

if TYPE_CHECKING:
    from verifier.systems.leaderboard import Entry


@click.command()
@click.argument("train", type=FILE)
@click.argument("test", type=FILE)
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder for the models and the tables.")
@click.option(
    "--system",
    "systems",
    multiple=True,
    type=click.Choice(NAMES, case_sensitive=False),
    help="Repeatable.  [default: the nine Factify systems]",
)
@click.option(
    "--timed-rows",
    type=click.IntRange(1),
    default=32,
    show_default=True,
    help="How many rows to time each on.",
)
@system_options
def command(
    train: Path, test: Path, output: Path, systems: tuple[str, ...], timed_rows: int, **settings: Any
) -> None:
    """Train published systems on one file, and rank them on another.

    Run again, it keeps the systems that are done. The exit status is 1 if any row or system failed.
    """
    from factcheck.commands._workshop import workshop
    from verifier.systems.leaderboard import as_markdown, assess
    from verifier.systems.training import check_plan
    from verifier.types import ModelsUnavailable

    request, names = Request(**settings), list(dict.fromkeys(systems or FACTIFY_SCORES))
    if TWITTER_COMMS in names and len(names) > 1:
        raise click.UsageError(f"{TWITTER_COMMS} answers another question than the rest. Rank it by itself.")
    if any(file and file.samefile(test) for file in (train, request.validation)):
        raise click.UsageError("The test file cannot also be the one to train or validate on.")
    entries: list[Entry] = []
    with plain_errors():
        for name in names:
            check_plan(request.plan(name), output / name)
        with workshop(request, output) as shop:
            rows = [row for row in shop.read(test, names[0]) if row.label]
            if len({row.label for row in rows}) < 2:
                raise TrainingError(
                    f"{test} needs rows with at least two of the labels that {names[0]} gives."
                )
            for name in names:
                try:
                    shop.train(name, train, output / name)
                    entries.append(assess(output / name, rows, shop.desk, shop.cache, timed_rows))
                except ModelsUnavailable as error:
                    shop.status.say(f"{name} is left out. {error}")
                    continue
                entries.sort(key=lambda entry: -entry.scores.macro_f1)
                _write(entries, output)
    click.echo(as_markdown(entries), nl=False)
    if shop.failed or len(entries) < len(names):
        raise SystemExit(1)


def _write(entries: list["Entry"], folder: Path) -> None:
    from factcheck.files.csv_writer import CsvWriter, open_csv
    from verifier.systems.leaderboard import COLUMNS, as_markdown

    (folder / "leaderboard.md").write_text(as_markdown(entries), "utf-8")
    with open_csv(folder / "leaderboard.csv") as file:
        writer = CsvWriter(file, COLUMNS)
        for entry in entries:
            writer.write(entry.cells())
