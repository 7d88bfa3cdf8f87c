"""The options of the commands that train the published systems."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from factcheck.commands._shared import FILE, FOLDER, pairs
from verifier.systems import NAMES

if TYPE_CHECKING:
    from verifier.systems.training import Plan


def system_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options that make a `Request`."""
    options = [
        click.option("--seed", type=int, help="The same seed gives the same model.  [default: 0]"),
        click.option(
            "--validation", type=FILE, help="Rows to stop early by.  [default: 15% of the training rows]"
        ),
        click.option(
            "--set",
            "options",
            multiple=True,
            callback=pairs,
            metavar="NAME=VALUE",
            help="Set a system's option, such as epochs=10 or tokens=128. Repeatable.",
        ),
        click.option(
            "--backbone",
            "backbones",
            multiple=True,
            callback=pairs,
            metavar="NAME=MODEL",
            help="Replace a system's backbone by a hub model or a folder, as in bert=./my-bert. Repeatable.",
        ),
        click.option(
            "--cache", type=FOLDER, help="Where systems keep features.  [default: in the data folder]"
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class Request:
    seed: int | None
    validation: Path | None
    options: dict[str, str]
    backbones: dict[str, str]
    cache: Path | None

    def plan(self, system: str) -> "Plan":
        """An option written as `system.name` is for that system alone, and wins over a plain one."""
        from verifier.systems.backbones import parse_backbones
        from verifier.systems.options import parse_options
        from verifier.systems.training import Plan

        plain = {name: text for name, text in self.options.items() if name.partition(".")[0] not in NAMES}
        own = {n.removeprefix(f"{system}."): t for n, t in self.options.items() if n.startswith(f"{system}.")}
        seed = {} if self.seed is None else {"seed": str(self.seed)}
        return Plan(system, parse_options(plain | seed | own), parse_backbones(self.backbones))
