"""Images given as links. A check waits for them, and is predicted once each has come or failed."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from factcheck.claims import image_store
from factcheck.claims.jobs import broker, leases
from factcheck.claims.jobs.handlers import Run, TryLater, handler
from factcheck.claims.models import Check, Claim, Evidence, Image, Job, Priority, Queue, Status
from verifier.images import ImageError

KIND = "fetch_images"
# A job fetches all its links at once, so other jobs wait for one time limit at most.
CHECKS_PER_JOB = 8
ATTEMPTS = 3

pictures_fetched = Signal()  # check_ids: list[int]. Sent inside the transaction that adds the pictures.


def missing(prefix: str = "") -> Q:
    """Content whose linked image is not here, whether it is still to come or has failed."""
    return Q((f"{prefix}image", None), (f"{prefix}image_link__gt", ""))


def pending(prefix: str = "") -> Q:
    return missing(prefix) & Q((f"{prefix}image_error", ""))


WAITING = pending("claim__") | pending("evidence__")
DEAD = missing() & Q(image_error__gt="")


def having(content: Q) -> Q:
    """Checks whose claim or evidence is `pending` or `DEAD`. It reads only what has a link."""
    claims, evidence = (model.objects.filter(content).values("checks") for model in (Claim, Evidence))
    return Q(pk__in=claims.union(evidence))


def fetch_later(check_ids: Sequence[int], priority: Priority = Priority.BACKGROUND) -> None:
    """Call this in the transaction that makes checks wait, by giving them no `due_at`."""
    groups = (check_ids[start : start + CHECKS_PER_JOB] for start in range(0, len(check_ids), CHECKS_PER_JOB))
    jobs = [Job(kind=KIND, queue=Queue.IO, priority=priority, arguments={"checks": ids}) for ids in groups]
    if jobs:
        Job.objects.bulk_create(jobs)
        broker.announce(Queue.IO)


def retry(checks: QuerySet[Check], _: str) -> str:
    """The action that tries again each link of these checks that has given no image."""
    ids = list(checks.filter(missing("claim__") | missing("evidence__")).values_list("pk", flat=True))
    for contents in _contents(ids):
        contents.update(image_error="")
    fetch_later(ids, Priority.PERSON if len(ids) == 1 else Priority.BACKGROUND)
    return "tried its image links again"


@handler(KIND, first_wait=5)
def fetch_images(run: Run, checks: list[int]) -> None:
    links = (each.filter(pending()).values_list("image_link", flat=True) for each in _contents(checks))
    urls = set(chain.from_iterable(links))
    outcomes: dict[str, Image | str]
    if run.job.attempts > ATTEMPTS:
        outcomes = dict.fromkeys(urls, "The worker failed each time that it tried.")
    else:
        outcomes = dict(_fetch_all(urls, last_try=run.job.attempts == ATTEMPTS))
    priority = Priority.PERSON if run.job.priority == Priority.PERSON else Priority.BULK
    with transaction.atomic():
        stale = _record(checks, outcomes)
        pictures_fetched.send(Check, check_ids=stale)
        stale += Check.objects.filter(pk__in=checks, status=Status.QUEUED, due_at=None).values_list(
            "pk", flat=True
        )
        Check.objects.filter(pk__in=stale).exclude(WAITING).update(**leases.afresh(priority))
        broker.announce(Queue.MODELS)
    if len(outcomes) < len(urls):
        raise TryLater("A site did not answer.")


def _contents(checks: list[int]) -> list[QuerySet[Claim] | QuerySet[Evidence]]:
    return [Claim.objects.filter(checks__in=checks), Evidence.objects.filter(checks__in=checks)]


def _fetch_all(urls: set[str], *, last_try: bool) -> Iterable[tuple[str, Image | str]]:
    """Each link's stored image, or why it has none. Links that may yet answer are left out."""
    from factcheck.files.fetch import FetchError, fetch

    with ThreadPoolExecutor(2 * CHECKS_PER_JOB) as pool:
        for url, download in [(url, pool.submit(fetch, url, limit="image_mb")) for url in urls]:
            try:
                data = download.result().body
                yield url, image_store.keep(image_store.inspect(data), data)
            except ImageError as error:
                yield url, f"What the link gave is not a usable image. {error}"
            except FetchError as error:
                if last_try or not error.temporary:
                    yield url, str(error)


def _record(checks: list[int], outcomes: dict[str, Image | str]) -> list[int]:
    """Save what came, and return every check that gained a picture by it."""
    gained: list[int] = []
    for contents in _contents(checks):
        for pk, url in set(
            contents.filter(missing(), image_link__in=outcomes).values_list("pk", "image_link")
        ):
            content = contents.model.objects.filter(pk=pk)
            if isinstance(outcome := outcomes[url], Image):
                content.update(image=outcome, image_error="")
                gained += content.values_list("checks", flat=True)
            else:
                content.update(image_error=outcome)
    return gained
