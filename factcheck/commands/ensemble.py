from pathlib import Path

import click

from factcheck.commands._output import plain_errors
from factcheck.commands._shared import FOLDER


@click.command()
@click.argument(
    "models", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("-o", "--output", type=FOLDER, required=True, help="A new folder for the ensemble.")
def command(models: tuple[Path, ...], output: Path) -> None:
    """Combine trained models into one that averages their probabilities."""
    from verifier.learning.folder import is_tuned, merge_seen
    from verifier.systems.card import combine

    if len(models) < 2:
        raise click.UsageError("Name two or more models.")
    if tuned := next(filter(is_tuned, models), None):
        raise click.UsageError(
            f"{tuned} was trained with --deep, and an ensemble cannot hold its tuned layers."
        )
    with plain_errors():
        card = combine(models, output)
        merge_seen(models, output)
    click.echo(f"Wrote {card.title} to {output}.", err=True)
