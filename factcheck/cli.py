"""The `factcheck` command. `manage.py` is the same, and both pass unknown names on to Django."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from factcheck import commands
from factcheck.config import ConfigError


class Commands(click.Group):
    """Finds each command as `command` in its module of `factcheck.commands`."""

    def modules(self) -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(commands.__path__))
        # `import` is a keyword, so its module is `import_`. A leading underscore marks shared code.
        return {name.rstrip("_").replace("_", "-"): name for name in names if not name.startswith("_")}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := self.modules().get(cmd_name):
            return import_module(f"{commands.__name__}.{module}").command
        return django_command(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ConfigError as error:
            raise click.ClickException(str(error)) from error


def django_command(name: str) -> click.Command | None:
    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    if name not in get_commands():
        return None

    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        execute_from_command_line([sys.argv[0], name, *arguments])

    return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="factcheck-desk")
def cli() -> None:
    """Factcheck Desk: check posts against evidence, review the answers, and export them."""


def main() -> None:
    # Not a default: a variable left over from another Django project must not pick our settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "factcheck.settings"
    cli(prog_name="factcheck")
