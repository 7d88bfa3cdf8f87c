"""Each command starts its own servers, on loopback. PostgreSQL has Compose's options, and fsync on."""

import re
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from benchmarks.made_up import open_desk
from tests.faults.rig import FAKE_MODEL, ROOT, rows
from tests.faults.servers import Postgres, Redis
from tests.support.desk import Desk, wait_for

OPTIONS = re.findall(r"- (--\w+=\S+)", (ROOT / "docker-compose.yml").read_text())
FOLDER = click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))


@contextmanager
def team(folder, **settings):
    """A desk whose database this process also opens."""
    with ExitStack() as stack:
        database, broker = Postgres(folder / "postgres", *OPTIONS), Redis(folder / "redis")
        for server in (database, broker):
            stack.callback(server.stop)
            server.start()
        desk = Desk(
            folder,
            DATABASE_URL=database.url,
            CELERY_BROKER_URL=broker.url,
            FACTCHECK_LOG_JSON="true",
            **settings,
        )
        stack.callback(desk.stop)
        open_desk(**desk.env)
        yield desk


@click.group()
def main():
    pass


@main.command()
@FOLDER
@click.option("--checks", default=1_000_000)
def build(folder, checks):
    """Make the desk. It takes about 3.5 GB of tables."""
    with team(folder):
        from benchmarks.newsroom import corpus

        corpus.build(checks)


@main.command()
@FOLDER
@click.option("--rounds", default=200, help="Of one person's requests, with no pause.")
@click.option("--seconds", default=300, help="For which 50 reviewers then work.")
@click.option("--pause", default=5.0, help="A reviewer's mean time to answer.")
def use(folder, rounds, seconds, pause):
    """Time requests on the desk that `build` made."""
    with team(folder) as desk:
        from benchmarks.newsroom import load

        desk.serve("--no-worker")
        if rounds:
            load.one_at_a_time(desk.url, rounds)
        if seconds:
            load.all_together(desk.url, seconds, pause)


@main.command()
@click.option("--workers", default=16)
@click.option("--batch-seconds", default=2.0, help="How long the model waits for each batch of 8.")
@click.option("--batches", default=12, help="In the backlog, for each worker.")
def workers(workers, batch_seconds, batches):
    """Time one worker, and then many, on a backlog in proportion to their number."""
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        with team(folder, **FAKE_MODEL, FAKE_BATCH_SECONDS=str(batch_seconds)) as desk:
            rates = [_clear(desk, count, 8 * batches * count) for count in (1, workers)]
            assert rows(desk, "SELECT count(*) FROM claims_prediction") == [(8 * batches * (1 + workers),)]
    print(f"{workers} workers are {rates[1] / rates[0]:.1f} times as fast as one.")


def _clear(desk, workers, count):
    """From the commit that makes the backlog due, to the commit of its last prediction."""
    from django.db import transaction

    from factcheck.claims import bulk
    from factcheck.claims.jobs import broker
    from factcheck.claims.models import Check, Claim, Evidence, Queue, Worker

    while len(desk.processes) < workers:
        desk.start("worker", "--queue", "models")
    wait_for(lambda: Worker.objects.filter(state="ready").count() == workers, 300)
    time.sleep(3)  # They say that they are ready just before they connect to the broker.
    names = [f"{workers}-{number}" for number in range(count)]
    with transaction.atomic():
        claims = bulk.insert(Claim, [{"text": f"Claim {name}"} for name in names])
        evidence = bulk.insert(Evidence, [{"text": f"Report {name}", "digest": name} for name in names])
        bulk.insert(Check, [{"claim_id": c, "evidence_id": e} for c, e in zip(claims, evidence, strict=True)])
        broker.announce(Queue.MODELS)
    start = time.monotonic()
    wait_for(lambda: not Check.objects.filter(due_at__isnull=False).exists(), 3600)
    seconds = time.monotonic() - start
    print(f"{workers:2} workers: {count} checks in {seconds:.1f} s, {count / seconds:.1f} a second")
    return count / seconds


main()
