from pathlib import Path

import click

from factcheck.commands._shared import desk


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Add a trained model to the desk's models page.

    A worker scores it there. It answers nothing until an editor promotes it.
    """
    with desk():
        from annotations.training import transfer

        click.echo(f"Added as version {transfer.add_folder(None, folder).pk}.")
