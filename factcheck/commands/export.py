import gc
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from annotations.exports.formats import FORMATS
from factcheck.commands._shared import desk, stop_on_signals

if TYPE_CHECKING:
    from annotations.exports.options import Options
    from annotations.exports.writing import Written


@click.command()
@click.option("--format", required=True, type=click.Choice(list(FORMATS), case_sensitive=False))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, allow_dash=True),
    default="-",
    help="The file, or a new folder for huggingface. A name ending in .zip holds everything in one ZIP.",
)
@click.option("--all", is_flag=True, help="Add checks without a final label.")
@click.option("--archived", is_flag=True, help="Add archived checks.")
@click.option("--import", "import_id", type=int, metavar="NUMBER", help="Only checks from this import.")
@click.option("--tag", help="Only claims with this tag.")
@click.option("--since", metavar="YYYY-MM-DD", help="Only checks added on or after this day.")
@click.option("--until", metavar="YYYY-MM-DD", help="Only checks added on or before this day.")
@click.option("--corrected", is_flag=True, help="Only checks where a reviewer corrected the prediction.")
@click.option("--blind", is_flag=True, help="Only labels given without sight of the prediction.")
@click.option(
    "--twice-reviewed", is_flag=True, help="Only checks answered by two people. With --blind, either."
)
@click.option(
    "--images/--no-images", default=True, help="Whether jsonl, csv and xlsx get images/ beside them."
)
@click.option(
    "--splits", is_flag=True, help="Split into train, validation and test, as huggingface always is."
)
@click.option("--name", help="Also keep it on the desk as a frozen dataset version. For huggingface.")
def command(output: Path, **asked: Any) -> None:
    """Write the reviewed checks to a file. Private claims are always left out."""
    stop_on_signals()
    with desk():
        from annotations.exports import selection
        from annotations.exports.options import parse
        from factcheck.accounts import audit

        gc.freeze()  # Or every collection looks through all of Django again.
        streamed = str(output) == "-" or output.is_char_device() or output.is_fifo()
        options = parse(asked | {"images": False} if streamed else asked)
        try:
            with _place(output, options, streamed) as target:
                written = _freeze(options, target) if options.name else _write(options, target)
        except OSError as error:
            raise click.ClickException(
                f"{output} could not be written: {error.strerror or error}."
            ) from error
        audit.record(
            None, audit.Action.EXPORT, f"Wrote a file, as {options.format}, with rows: {written.rows}"
        )
        click.echo(f"Exported {written.rows:,} check{'' if written.rows == 1 else 's'}.", err=True)
        if written.images_beside:
            click.echo(f"Their images are in {target.parent / 'images'}.", err=True)
        if reasons := selection.summary(options)["left_out"]:
            click.echo(f"Left out: {', '.join(reasons)}.", err=True)


@contextmanager
def _place(output: Path, options: "Options", streamed: bool) -> Iterator[Path]:
    if not streamed:
        output.parent.mkdir(parents=True, exist_ok=True)
        yield output.resolve()
        return
    if str(output) == "-" and options.format not in ("jsonl", "csv") and sys.stdout.isatty():
        raise click.UsageError("Name the file to write with -o.")
    with TemporaryDirectory() as folder:
        yield (path := Path(folder, "export.zip" if options.images else "export"))
        with path.open("rb") as file, click.open_file(str(output), "wb") as stream:
            shutil.copyfileobj(file, stream)


def _progress(message: str, fraction: float | None) -> None:
    if sys.stderr.isatty():
        click.echo(f"{message} {fraction or 0:.0%}".ljust(40) + "\r", err=True, nl=False)


def _write(options: "Options", target: Path) -> "Written":
    from annotations.exports import writing

    return writing.write(options, writing.selected_ids(options), target, _progress)


def _freeze(options: "Options", target: Path) -> "Written":
    from django.core.files.storage import default_storage

    from annotations.exports import services, writing

    writing.check_target(options, target)
    version = services.make_now(None, options, _progress)
    with default_storage.open(version.file) as stored:
        if writing.is_zip(options, target):
            with target.open("wb") as file:
                shutil.copyfileobj(stored, file)
        else:
            zipfile.ZipFile(stored).extractall(target)
    click.echo(f"The desk keeps it as {version.name}, with SHA-256 {version.sha256}.", err=True)
    return writing.Written(version.rows or 0, 0)
