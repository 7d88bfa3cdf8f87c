import gc
import shutil
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from factcheck.commands._library import import_library
from factcheck.commands._shared import desk, pairs, stop_on_signals

if TYPE_CHECKING:
    from factcheck.claims.models import Import

PROBLEMS_PRINTED = 20


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--column",
    "mapping",
    multiple=True,
    callback=pairs,
    metavar="FIELD=COLUMN",
    help="Read a field from a column, as in claim=Headline, or with no column leave it out. Repeatable.",
)
@click.option(
    "--library", is_flag=True, help="Add evidence and published fact-checks to the library instead."
)
@click.option("--private", is_flag=True, help="Keep these checks out of datasets.")
@click.option("--licence", "--license", default="", help="The rows' licence, for dataset cards.")
@click.option(
    "--bad-rows",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the rows that fail. By default, beside FILE.",
)
def command(
    file: Path, mapping: dict[str, str], library: bool, private: bool, licence: str, bad_rows: Path | None
) -> None:
    """Add the rows of a file or folder to the desk, as checks.

    FILE can be CSV, TSV, xlsx, JSON, JSON Lines, Parquet, Label Studio JSON, a WhatsApp chat, a ZIP
    of a table with its images, or images alone. Rows that are on the desk already are passed over,
    so an interrupted import can be run again. The library also takes ClaimReview JSON-LD, PDF, HTML,
    text and saved feeds.
    """
    from factcheck.files.rows import FileError
    from factcheck.files.table import open_table

    if len(licence) > 200:
        raise click.BadParameter("It can have at most 200 characters.", param_hint="--licence")
    stop_on_signals()
    if library:
        if private or licence or bad_rows:
            raise click.UsageError("--private, --licence and --bad-rows are for checks, not for --library.")
        return import_library(file, mapping)
    try:
        with open_table(file, mapping=mapping) as table:
            try:
                table.check_mapping()
            except FileError as error:
                raise FileError(f"{error} You can choose columns with --column FIELD=COLUMN.") from error
            _describe(table.format, table.mapping, table.columns, table.notes)
            with desk():
                from annotations.imports.services import import_now
                from factcheck.claims.jobs.handlers import Cancelled

                gc.freeze()  # Or every collection looks through all of Django again.
                try:
                    record = import_now(table, private=private, licence=licence, progress=_progress())
                except Cancelled:
                    raise FileError("The import was cancelled on the desk. The rows so far are in.") from None
    except FileError as error:
        raise click.ClickException(f"{file}: {error}") from error
    click.echo(record.summary)
    if record.bad:
        _report_bad_rows(record, bad_rows or _free_name_beside(file))
        sys.exit(1)


def _describe(format: str, mapping: dict[str, str], columns: list[str], notes: list[str]) -> None:
    used = [field if field == column else f"{field} (from {column})" for field, column in mapping.items()]
    unused = [column for column in columns if column not in mapping.values()]
    click.echo(f"{format}: reading {', '.join(used) or 'nothing'}.", err=True)
    for note in [f"Columns left out: {', '.join(unused)}."] * bool(unused) + notes:
        click.echo(note, err=True)


def _progress() -> Callable[[int, int], None]:
    def show(read: int, total: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r{read:,} of {total:,} rows", nl=read == total, err=True)

    return show


def _free_name_beside(file: Path) -> Path:
    """Beside the file its image paths still hold, and under a new name nobody's fixes are lost."""
    from factcheck.files.detect import BAD_ROWS_SUFFIX

    base = file / "import" if file.is_dir() else file
    stem = base.stem.removesuffix(".bad-rows")
    paths = (base.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{BAD_ROWS_SUFFIX}") for n in count(1))
    return next(path for path in paths if not path.exists())


def _report_bad_rows(record: "Import", path: Path) -> None:
    from django.core.files.storage import default_storage

    for problem in record.problems[:PROBLEMS_PRINTED]:
        click.echo(f"{problem['where']}: {problem['cause']}", err=True)
    if record.bad > PROBLEMS_PRINTED:
        click.echo(f"… and {record.bad - PROBLEMS_PRINTED:,} more.", err=True)
    try:
        with default_storage.open(record.bad_rows_file) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)
    except OSError as error:
        click.echo(
            f"{path} cannot be written: {error.strerror}. The desk's Imports page has the rows.", err=True
        )
    else:
        click.echo(f"Fix the rows in {path}, then import that file.", err=True)
