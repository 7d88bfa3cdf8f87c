"""Whether each part of a desk works, and what to do if it does not. Loads no model library."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince

from factcheck import logs, outages
from factcheck.accounts.models import AuditEntry, Role, User
from factcheck.claims.jobs import broker, leases
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Check, Job, Queue, Status, Worker
from factcheck.config import MB
from factcheck.operations import wiping

LOW_DISK, NO_DISK = 2000 * MB, 20 * MB
OLD_BACKUP = timedelta(days=7)


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True, slots=True)
class Finding:
    part: str
    level: Level
    detail: str
    fix: str = ""

    @property
    def fix_pieces(self) -> list[str]:
        """Words and commands, by turns."""
        return self.fix.split("`")


def findings_for(user: User) -> list[Finding]:
    user.require(Role.ADMIN, "see the desk's status")
    return [database(), *surroundings(), *contents()]


def surroundings() -> list[Finding]:
    """What can be checked without a database."""
    return [_broker(), _storage(), _disk()]


def contents() -> list[Finding]:
    return [*map(_workers, Queue), *_failures(), _backups()]


def database() -> Finding:
    connection.ensure_connection()
    version = ".".join(map(str, connection.get_database_version()))
    return Finding("Database", Level.OK, f"{connection.display_name} {version}.")


def waiting(queue: Queue) -> int:
    return leases.due(
        Check.objects.all() if queue is Queue.MODELS else Job.objects.filter(queue=queue)
    ).count()


def _tried(part: str, attempt: Callable[[], None], detail: str, fix: str) -> Finding:
    try:
        attempt()
    except Exception as error:
        return Finding(part, Level.FAULT, f"{detail} does not work ({logs.describe(error)}).", fix)
    return Finding(part, Level.OK, f"{detail} works.")


def _broker() -> Finding:
    if not broker.is_shared():
        return Finding("Broker", Level.OK, "Inside each worker, so there is none to run.")
    fix = "Start Redis or Valkey, or correct CELERY_BROKER_URL. Meanwhile, work starts a few seconds late."
    return _tried("Broker", lambda: broker.publish(Queue.IO), "The broker at CELERY_BROKER_URL", fix)


def _storage() -> Finding:
    options = settings.STORAGES["default"]["OPTIONS"]
    assert isinstance(options, dict)
    if bucket := options.get("bucket_name"):
        fix = "Create the bucket, or correct FACTCHECK_S3_ENDPOINT and the AWS_ keys."
        return _tried("Storage", outages.try_storage, f"The bucket {bucket}", fix)
    fix = "Make it a folder that the desk's user can write to, on a disk with free space."
    return _tried("Storage", outages.try_storage, f"The folder {options['location']}", fix)


def _disk() -> Finding:
    free = shutil.disk_usage(settings.HOME).free
    detail = f"{filesizeformat(free)} free in {settings.HOME}."
    if free >= LOW_DISK:
        return Finding("Disk", Level.OK, detail)
    fix = "Free some space. A full disk loses nothing, but uploads and labels are refused."
    return Finding("Disk", Level.FAULT if free < NO_DISK else Level.WARNING, detail, fix)


def _workers(queue: Queue) -> Finding:
    part, workers, backlog = f"Workers: {queue}", list(live_workers(queue)), waiting(queue)
    if not workers:
        fix = f"Start `factcheck serve`, or `factcheck worker --queue {queue}`."
        return Finding(
            part, Level.FAULT if backlog else Level.WARNING, f"None running, {backlog:,} waiting.", fix
        )
    detail = f"{len(workers)} running, {backlog:,} waiting."
    if blocked := next((each for each in workers if each.state == Worker.State.BLOCKED), None):
        return Finding(part, Level.FAULT, f"{detail} {blocked} is blocked.", blocked.message)
    if all(each.state == Worker.State.LOADING for each in workers):
        return Finding(part, Level.WARNING, f"{detail} {workers[0].message}.", "Wait for it to finish.")
    return Finding(part, Level.OK, detail)


def _failures() -> Iterator[Finding]:
    if failed := Check.objects.filter(status=Status.FAILED, archived=False).count():
        fix = "Filter the list of checks by status. Each says why, and can be run again."
        yield Finding("Checks", Level.WARNING, f"{failed:,} could not be predicted.", fix)
    if wiping.unfinished():
        fix = "Keep an io worker and the storage running. Erasing needs free space the size of the database."
        yield Finding("Erasing", Level.WARNING, "An erased claim's traces are still to be wiped.", fix)


def _backups() -> Finding:
    last = AuditEntry.objects.filter(action=AuditEntry.Action.BACKUP).order_by("-pk").first()
    detail = f"The last was {timesince(last.at, depth=1)} ago." if last else "None was made yet."
    if last and last.at > timezone.now() - OLD_BACKUP:
        return Finding("Backups", Level.OK, detail)
    return Finding("Backups", Level.WARNING, detail, "Run `factcheck backup FOLDER` every night.")
