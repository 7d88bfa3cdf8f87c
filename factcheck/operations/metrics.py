"""What Prometheus scrapes. The workers' figures come from the database, so only the site is scraped."""

import shutil
from collections import Counter
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Max
from django.utils import timezone
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from annotations.models import Annotation
from factcheck.accounts.models import AuditEntry
from factcheck.claims.jobs import leases
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Check, Prediction, Queue, Status, Worker
from factcheck.operations import health


def exposition() -> bytes:
    desk = CollectorRegistry()
    desk.register(Desk())
    return generate_latest(REGISTRY) + generate_latest(desk)


class Desk(Collector):
    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("factcheck_waiting", "Work that is due", labels=["queue"])
        workers = GaugeMetricFamily("factcheck_workers", "Live workers", labels=["queue", "state"])
        for queue in Queue:
            waiting.add_metric([queue], health.waiting(queue))
            states = Counter(worker.state for worker in live_workers(queue))
            for state in Worker.State.values:
                workers.add_metric([queue, state], states[state])
        yield from (waiting, workers)
        # The newest id stands in for a count, which would read the whole table.
        for name, model in (("checks", Check), ("predictions", Prediction), ("annotations", Annotation)):
            newest = model._default_manager.aggregate(newest=Max("pk"))["newest"]
            yield CounterMetricFamily(
                f"factcheck_{name}", f"The number of the newest of the {name}", newest or 0
            )
        due_at = leases.due(Check.objects.all()).values_list("due_at", flat=True).first()
        backup = AuditEntry.objects.filter(action=AuditEntry.Action.BACKUP).order_by("-pk").first()
        for name, meaning, value in (
            (
                "wait_seconds",
                "How long the next check has waited",
                due_at and (timezone.now() - due_at).total_seconds(),
            ),
            (
                "failed_checks",
                "Checks that could not be predicted",
                Check.objects.filter(status=Status.FAILED, archived=False).count(),
            ),
            ("disk_free_bytes", "Free space in the data folder", shutil.disk_usage(settings.HOME).free),
            (
                "last_backup_timestamp_seconds",
                "When the last backup was made",
                backup and backup.at.timestamp(),
            ),
        ):
            yield GaugeMetricFamily(f"factcheck_{name}", meaning, value or 0)
