"""Work that a request hands to a worker, from the request until it is done. Pages start the same jobs."""

import time
from collections.abc import Callable
from typing import Any

from benchmarks import made_up
from benchmarks.interfaces.clock import Caller, report
from tests.support.desk import wait_for


def measure(call: Caller, checks: int) -> None:
    def until(feature: str, what: str, path: str, ended: Callable[[Any], bool], **request: Any) -> Any:
        began = time.perf_counter()
        started = call("POST", path, **request).json()
        answered = time.perf_counter() - began
        wait_for(lambda: ended(call("GET", f"{path}{started['id']}/").json()), 1800)
        report(feature, "job", what, time.perf_counter() - began, f"answered in {1000 * answered:.0f} ms")

    def is_done(job: Any) -> bool:
        assert job["status"] != "failed", job
        return job["status"] == "done"

    call("PATCH", "/api/v1/training/", {"auto_train": False})
    worker = call.desk.start("worker", "--queue", "io", "--queue", "train")
    wait_for(lambda: len(call("GET", "/api/v1/workers/").json()["results"]) == 2)
    _rest(call)

    until("Train", "a first candidate", "/api/v1/training/jobs/", is_done)
    until("Train", "a later candidate", "/api/v1/training/jobs/", is_done)
    for name in ("jsonl", "huggingface"):
        until("Export", f"{name}, the reviewed", "/api/v1/exports/", is_done, fields={"format": name})
    rows = checks // 10
    more = made_up.write_rows(call.desk.folder / "more.csv", rows, seed=1).read_bytes()
    until("Import", f"{rows:,} rows", "/api/v1/imports/", is_done, files={"file": ("more.csv", more)})
    more = made_up.write_rows(call.desk.folder / "more.csv", rows, seed=2).read_bytes()
    until(
        "Add to the library",
        f"{rows:,} rows",
        "/api/v1/library/sources/",
        lambda source: not source["waiting"],
        files={"file": ("more.csv", more)},
    )
    began = time.perf_counter()
    call("POST", "/api/v1/models/1/promote/")
    wait_for(lambda: not _rescoring(), 1800)
    report("Promote", "job", "score the unreviewed again", time.perf_counter() - began)
    worker.terminate()
    worker.wait()


def _rescoring() -> bool:
    from annotations.training import queries
    from factcheck.claims.models import Queue

    return queries.unfinished(Queue.IO, queries.RESCORE).exists()


def _rest(call: Caller) -> None:
    """Let the workers do what making the desk left for them."""
    from django.utils import timezone

    from factcheck.claims.models import Job

    Job.objects.filter(due_at__isnull=False).update(due_at=timezone.now())
    began = time.perf_counter()
    wait_for(lambda: not Job.objects.filter(due_at__isnull=False).exists(), 1800)
    report("Review", "job", "order the queue", time.perf_counter() - began)
