import time
from contextlib import suppress

import click

from factcheck.commands._shared import QUEUES, desk, stop_on_signals


@click.command()
@click.option(
    "--queue", "queues", multiple=True, type=click.Choice(QUEUES), help="Serve only this queue. Repeatable."
)
@click.option("--child", is_flag=True, hidden=True)
def command(queues: tuple[str, ...], child: bool) -> None:
    """Run the workers alone, one process for each queue."""
    if child:
        return _consume(queues[0])
    from factcheck.supervisor import workers

    stop_on_signals()
    with desk(), suppress(KeyboardInterrupt), workers(queues or QUEUES):
        click.echo(f"Working on: {', '.join(queues or QUEUES)}. Ctrl-C stops.", err=True)
        while True:
            time.sleep(3600)


def _consume(queue: str) -> None:
    import django

    django.setup()
    from factcheck.claims.jobs.worker import QueueWorker
    from factcheck.claims.models import Queue

    QueueWorker(Queue(queue)).serve()
