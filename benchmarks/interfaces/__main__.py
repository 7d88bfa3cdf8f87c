"""python -m benchmarks.interfaces FOLDER --checks 1000 [--data DATA]

Makes a desk in FOLDER unless one is there, and prints a row for each thing that it times. It changes the
desk, so only a first run's jobs and commands do all their work. With DATA it times the models' commands too.
"""

from pathlib import Path

import click

from benchmarks import made_up
from benchmarks.interfaces import commands, jobs, site
from benchmarks.interfaces.clock import Caller, run
from tests.support.desk import Desk

PARTS = ("jobs", "site", "commands")
REVIEWED = 0.3


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--checks", default=1000)
@click.option("--data", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
def main(folder: Path, checks: int, data: Path | None, only: tuple[str, ...]) -> None:
    desk = Desk(folder)
    is_new = not desk.home.exists()
    made_up.open_desk(**desk.env)
    if is_new:
        rows = made_up.write_rows(folder / "rows.csv", checks, pictures=checks // 100)
        run(desk, "Import", "import", rows)
        made_up.predict_all()
        made_up.review(REVIEWED)
    try:
        desk.serve("--no-worker")
        caller = Caller(desk)
        if "jobs" in only:
            jobs.measure(caller, checks)
        if "site" in only:
            site.measure(caller, checks)
    finally:
        desk.stop()
    if "commands" in only:
        commands.measure(desk, checks)
    if data:
        commands.measure_models(desk, data, 20 if checks < 10_000 else 200)


main()
