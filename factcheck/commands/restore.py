from pathlib import Path

import click

from factcheck.commands._operating import operating
from factcheck.commands._shared import only_server


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Delete the desk that is here, and all its files.")
@click.option("--verify", is_flag=True, help="Only check that the backup is whole.")
def command(path: Path, overwrite: bool, verify: bool) -> None:
    """Make this desk what a backup holds. If PATH is a folder, its newest backup is used."""
    if path.is_dir() and not (path := max(path.glob("factcheck-*.zip"), default=path)).is_file():
        raise click.ClickException(f"{path} holds no file named as backups are, factcheck-DATE-TIME.zip.")
    with operating():
        from factcheck.operations.archive import verified
        from factcheck.operations.restore import restore

        if verify:
            with verified(path) as (_, manifest):
                click.echo(f"The backup of {manifest.made_at} is whole ({manifest.summary}).")
            return
        with only_server():
            manifest = restore(path, overwrite=overwrite)
    click.echo(f"Restored the backup of {manifest.made_at} ({manifest.summary}).")
