import time
from contextlib import suppress

import click

from factcheck.commands._shared import QUEUES, desk, stop_on_signals


@click.command()
@click.option(
    "--queue", "queues", multiple=True, type=click.Choice(QUEUES), help="Serve only this queue. Repeatable."
)
@click.option("--ping", is_flag=True, help="Start nothing. Fail unless these workers are alive on this host.")
@click.option("--child", is_flag=True, hidden=True)
def command(queues: tuple[str, ...], ping: bool, child: bool) -> None:
    """Run the workers alone, one process for each queue."""
    if child:
        return _consume(queues[0])
    if ping:
        return _ping(queues or QUEUES)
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


def _ping(queues: tuple[str, ...]) -> None:
    import socket

    with desk():
        from factcheck.claims.jobs.heartbeat import live_workers
        from factcheck.claims.models import Queue

        for queue in queues:
            if not live_workers(Queue(queue)).filter(name__contains=f"@{socket.gethostname()}:").exists():
                raise click.ClickException(f"No {queue} worker is alive on this host.")
