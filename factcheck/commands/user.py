import sys
from typing import TYPE_CHECKING

import click

from factcheck.commands._shared import DEFAULT_HOST, DEFAULT_PORT, ROLES, desk

if TYPE_CHECKING:
    from factcheck.accounts.models import User


@click.group()
def command() -> None:
    """Add and manage people."""


@command.command()
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES, case_sensitive=False), default="reviewer", show_default=True)
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")
def add(name: str, role: str, password_stdin: bool) -> None:
    """Add a person. Without a terminal, prints a one-time link that sets their password."""
    password = None
    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    elif sys.stdin.isatty():
        prompt = "Password (or Enter, for a link that sets one)"
        password = (
            click.prompt(prompt, "", hide_input=True, confirmation_prompt=True, show_default=False) or None
        )
    with desk():
        from factcheck.accounts import services
        from factcheck.accounts.models import Role

        user = services.add_user(name, Role(role), password)
        click.echo(f"Added {user} as {role}.", err=True)
        if password is None:
            _print_password_link(user)


@command.command()
@click.argument("name")
@click.option("--two-factor", is_flag=True, help="Also turn off their two-factor login, for a lost phone.")
def reset(name: str, two_factor: bool) -> None:
    """Print a one-time link that sets a person's password."""
    with desk():
        from factcheck.accounts.two_factor import turn_off

        user = find_user(name)
        if two_factor:
            turn_off(None, user)
        _print_password_link(user)


@command.command("list")
def list_people() -> None:
    """List everyone, with their role."""
    with desk():
        from factcheck.accounts.services import people

        for user in people(None):
            click.echo(f"{user}\t{user.role if user.is_active else 'deactivated'}")


def find_user(name: str) -> "User":
    from factcheck.accounts.models import User

    if user := User.objects.filter(username__iexact=name, is_active=True).first():
        return user
    raise click.ClickException(f"No active person is called {name!r}. `factcheck user list` shows who is.")


def _print_password_link(user: "User") -> None:
    from django.conf import settings

    from factcheck.accounts.services import password_link

    click.echo("This link sets their password. It works once:", err=True)
    click.echo((settings.PUBLIC_URL or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}") + password_link(None, user))
