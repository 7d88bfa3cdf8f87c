"""`factcheck import --library`."""

import sys
from pathlib import Path

import click

from factcheck.commands._output import Status, plain_errors
from factcheck.commands._shared import desk


def import_library(file: Path, mapping: dict[str, str]) -> None:
    from factcheck.documents.files import open_library
    from factcheck.files.text import storable

    status = Status()
    with plain_errors(), open_library(file, mapping=mapping) as items, desk():
        from factcheck.library.models import Source
        from factcheck.library.shelving import shelve

        source = Source.objects.create(kind=Source.Kind.FILE, name=storable(file.resolve().name))
        shelve(source, items, lambda _: status("Adding to the library", None))
    if source.problems:
        status.say(source.advice)
    for problem in source.problems:
        status.say(f"{problem['where']}: {problem['cause']}")
    status.say("The worker indexes new items whenever no check is waiting.")
    click.echo(source.summary)
    if source.bad:
        sys.exit(1)
