import click

from factcheck.commands._shared import desk


@click.command()
def command() -> None:
    """Add a dozen worked examples, tagged `demo`."""
    with desk():
        from factcheck.demo.examples import load

        added = load()
    click.echo(
        f"Added {added} examples. Find them under Checks, tagged demo."
        if added
        else "The examples are already here."
    )
