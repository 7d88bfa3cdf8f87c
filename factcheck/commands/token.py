import click

from factcheck.commands._shared import desk
from factcheck.commands.user import find_user


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a new API token for a person."""
    with desk():
        from factcheck.accounts.services import create_token

        click.echo(create_token(find_user(name), "Made on the command line"))
