import ipaddress
from typing import Any

import click

from factcheck.commands._shared import DEFAULT_HOST, DEFAULT_PORT, QUEUES, desk, stop_on_signals


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--no-worker", is_flag=True, help="Run the site alone, for when `factcheck worker` runs elsewhere."
)
def command(host: str, port: int, no_worker: bool) -> None:
    """Run the site and its workers. Ctrl-C stops them."""
    from django.conf import settings
    from filelock import FileLock, Timeout

    from factcheck.supervisor import workers

    stop_on_signals()
    try:
        with FileLock(settings.HOME / "serve.lock", timeout=0), desk():
            server = _listen(host, port)
            if not no_worker:
                _reclaim_jobs()
            _greet(server)
            with workers(() if no_worker else QUEUES):
                server.run()
    except Timeout:
        raise click.ClickException(f"A desk is already running on the data folder {settings.HOME}.") from None


def _listen(host: str, port: int) -> Any:
    import socket

    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from django.urls import get_resolver
    from waitress import create_server

    from factcheck.config import MB, limits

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
    application = get_wsgi_application()
    get_resolver().reverse_dict  # noqa: B018  # Imports every view now, rather than during the first request.
    return create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="",
        asyncore_use_poll=True,
        connection_limit=500,
        max_request_body_size=int((limits().import_mb + 1) * MB),
        url_scheme="https" if settings.PUBLIC_URL.startswith("https:") else "http",
    )


def _reclaim_jobs() -> None:
    """What was running when the whole desk stopped goes back at once, and is not charged an attempt."""
    from factcheck.claims.jobs import broker, leases
    from factcheck.claims.models import Check, Job, Worker

    if not broker.is_shared():
        leases.give_back(Check.objects.all())
        leases.give_back(Job.objects.all())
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
