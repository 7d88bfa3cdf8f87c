import ipaddress
from typing import Any

import click

from factcheck.commands._shared import DEFAULT_HOST, DEFAULT_PORT, QUEUES, desk, only_server, stop_on_signals


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--no-worker", is_flag=True, help="Run the site alone, for when `factcheck worker` runs elsewhere."
)
def command(host: str, port: int, no_worker: bool) -> None:
    """Run the site and its workers. Ctrl-C stops them."""
    from factcheck.supervisor import workers

    stop_on_signals()
    with only_server(), desk():
        from factcheck.startup import plain_database_errors

        server = _listen(host, port)
        with plain_database_errors():
            if not no_worker:
                _reclaim_jobs()
            _greet(server)
        with workers(() if no_worker else QUEUES):
            server.run()


def _listen(host: str, port: int) -> Any:
    import socket

    from django.conf import settings

    from factcheck import web_server

    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
        ) from None
    address = listener.getsockname()[0]
    if not settings.PUBLIC_URL:
        # On a network, people reach the desk by names that it cannot know. On loopback, refusing other
        # names stops a web page from reaching it by pointing its own name here.
        settings.ALLOWED_HOSTS.append(address if ipaddress.ip_address(address).is_loopback else "*")
    return web_server.create(listener)


def _reclaim_jobs() -> None:
    """What was running when the whole desk stopped goes back at once, and is not charged an attempt."""
    from factcheck.claims.jobs import broker, leases
    from factcheck.claims.models import Leasable, Worker

    if not broker.is_shared():
        for model in Leasable.__subclasses__():
            leases.give_back(model._default_manager.all())
        Worker.objects.all().delete()


def _greet(server: Any) -> None:
    from django.conf import settings

    from factcheck.accounts.services import setup_link

    host = server.effective_host
    host = "localhost" if ipaddress.ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    url = settings.PUBLIC_URL or f"http://{host}:{server.effective_port}"
    click.echo(f"Factcheck Desk is at {url}/ and keeps its data in {settings.HOME}")
    if link := setup_link():
        click.echo(f"\nOpen this link to create the admin. It works once:\n\n    {url}{link}\n")
