"""What backup and restore share."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from factcheck.commands._shared import stop_on_signals


@contextmanager
def operating() -> Iterator[None]:
    """Set Django up without upgrading the database, and put faults in plain words."""
    import django

    django.setup()
    from factcheck import outages
    from factcheck.operations.archive import BackupError
    from factcheck.startup import plain_database_errors

    stop_on_signals()
    try:
        with plain_database_errors():
            yield
    except (BackupError, OSError) as error:
        raise click.ClickException(str(error)) from error
    except Exception as error:
        if cause := outages.cause_of(error):
            raise click.ClickException(f"{cause} `factcheck doctor` says more.") from error
        raise
