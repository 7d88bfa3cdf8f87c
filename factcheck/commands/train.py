from pathlib import Path
from typing import Any

import click

from factcheck.commands._output import plain_errors
from factcheck.commands._shared import FILE, FOLDER
from factcheck.commands._systems import Request, system_options
from verifier.catalog import PROFILES
from verifier.systems import NAMES


@click.command()
@click.argument("file", type=FILE)
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write the model to.")
@click.option("--profile", type=click.Choice(list(PROFILES)), help="Whose networks the model will read.")
@click.option("--deep", is_flag=True, help="Fine-tune the text network's upper layers too. Meant for a GPU.")
@click.option(
    "--system",
    type=click.Choice(NAMES, case_sensitive=False),
    help="Train a published system instead of the desk's own model. The options below are for this.",
)
@system_options
def command(
    file: Path, output: Path, profile: str | None, deep: bool, system: str | None, **request: Any
) -> None:
    """Fit a model on 20 or more labelled rows.

    An interrupted system resumes when the command is run again. The exit status is 1 if any row failed.
    """
    if system and (profile or deep):
        raise click.UsageError("--profile and --deep are for the desk's own model, not for --system.")
    # The desk's own model is the same on every run, so a seed does no harm.
    if not system and any(value for name, value in request.items() if name != "seed"):
        raise click.UsageError("--validation, --set, --backbone and --cache need --system.")
    with plain_errors():
        if system:
            from factcheck.commands._workshop import train_system

            failed = train_system(system, file, output, Request(**request))
        else:
            from factcheck.commands._learning import train_head

            failed = train_head(file, output, profile=profile, deep=deep)
    if failed:
        raise SystemExit(1)
