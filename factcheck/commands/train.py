from pathlib import Path
from typing import Any

import click

from factcheck.commands._systems import FILE, FOLDER, Request, system_options, train_system
from verifier.systems import NAMES


@click.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write the model to.")
@click.option(
    "--system", type=click.Choice(NAMES, case_sensitive=False), required=True, help="A published system."
)
@system_options
def command(file: Path, output: Path, system: str, **request: Any) -> None:
    """Fit a model on 20 or more labelled rows.

    An interrupted system resumes when the command is run again. The exit status is 1 if any row failed.
    """
    train_system(system, file, output, Request(**request))
