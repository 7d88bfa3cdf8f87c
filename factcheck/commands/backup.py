from datetime import datetime
from pathlib import Path

import click

from factcheck.commands._operating import operating


@click.command()
@click.argument("path", type=click.Path())
@click.option("--overwrite", is_flag=True, help="Replace PATH if it exists, once the new backup is whole.")
def command(path: str, overwrite: bool) -> None:
    """Write the whole desk to one file, while it runs. If PATH is a folder, the file is named by the time."""
    target = Path(path)
    if target.is_dir() or path.endswith("/"):
        target /= f"factcheck-{datetime.now():%Y%m%d-%H%M%S}.zip"
    if target.exists() and not (overwrite and target.is_file()):
        raise click.ClickException(f"{target} exists. Name another file, or pass --overwrite.")
    with operating():
        from factcheck.operations.backup import back_up

        manifest, lost = back_up(target)
    click.echo(f"Backed up {manifest.summary}. It holds secrets, so only you can read it.", err=True)
    click.echo(target)
    if lost:
        raise click.ClickException(
            f"The desk's storage lacks {len(lost):,} of its images, such as {lost[0]}."
        )
