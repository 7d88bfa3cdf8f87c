import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from factcheck.operations.health import Finding

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(as_json: bool) -> None:
    """Check each part of the desk, and say how to fix any that fails. Exits with 1 on a fault."""
    import django

    django.setup()
    from factcheck.operations import health, machine

    database, *contents = _database()
    findings = [database, *health.surroundings(), *contents, *machine.findings()]
    if as_json:
        click.echo(json.dumps(list(map(asdict, findings)), indent=2))
    else:
        for finding in findings:
            level = click.style(f"{finding.level:8}", fg=COLOURS[finding.level])
            click.echo(f"{level}{finding.part:17}{finding.detail}")
            if finding.fix:
                click.echo(f"{'':25}{finding.fix}")
    sys.exit(any(finding.level is health.Level.FAULT for finding in findings))


def _database() -> list["Finding"]:
    """Looks without upgrading, since a doctor should change nothing."""
    from django.db import DatabaseError, connection
    from django.db.migrations.executor import MigrationExecutor

    from factcheck.operations import health
    from factcheck.operations.health import Finding, Level
    from factcheck.startup import unknown

    try:
        executor = MigrationExecutor(connection)
        if unknown(applied := executor.loader.applied_migrations):
            return [
                Finding("Database", Level.FAULT, "It is from a later version.", "Upgrade Factcheck Desk.")
            ]
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            detail = "It is from an earlier version." if applied else "It is empty."
            return [Finding("Database", Level.WARNING, detail, "`factcheck serve` brings it up to date.")]
        if connection.vendor == "sqlite":
            (verdict,) = connection.cursor().execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise DatabaseError(verdict)
        return [health.database(), *health.contents()]
    except DatabaseError as error:
        fix = (
            "Check the data folder's permissions and free space. If it is damaged, restore a backup."
            if connection.vendor == "sqlite"
            else "Start PostgreSQL, or correct DATABASE_URL."
        )
        return [Finding("Database", Level.FAULT, " ".join(str(error).split()), fix)]
