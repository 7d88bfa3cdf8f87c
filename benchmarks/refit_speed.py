"""Times training on a desk of 10,000 reviewed checks: python -m benchmarks.refit_speed

The desk is a scratch one, and its features are made up, as many as the shipped head reads.
"""

import csv
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import made_up

REVIEWED, UNREVIEWED = 10_000, 2_000


def fill(folder: Path) -> None:
    from annotations.imports.services import import_now
    from factcheck.files.table import open_table

    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["id", "claim", "evidence", "label"])
        csv.writer(file).writerows(
            [n, f"Claim {n}. " * 12, f"Evidence {n}. " * 120, made_up.true_label(n) * (n <= REVIEWED)]
            for n in range(1, REVIEWED + UNREVIEWED + 1)
        )
    with open_table(folder / "rows.csv") as table:
        import_now(table, private=False, licence="", progress=lambda *_: None)
    made_up.predict_all()


def measure() -> None:
    from annotations.training import promotion, queries, services
    from factcheck.accounts.models import Role, User
    from factcheck.claims.jobs import handlers
    from factcheck.claims.jobs.worker import QueueWorker
    from factcheck.claims.models import Job, ModelVersion, Queue, Status

    def timed(title: str, queue: Queue) -> None:
        started = time.perf_counter()
        QueueWorker(queue).drain()
        assert not Job.objects.filter(queue=queue).exclude(status=Status.DONE).exists()
        print(f"{title}: {time.perf_counter() - started:.1f} s", flush=True)

    Job.objects.all().delete()
    editor = User.objects.create(username="editor", role=Role.EDITOR)
    for title in ("First run, which also gives every check its split", "A later run"):
        services.train(editor)
        timed(title, Queue.TRAIN)
    handlers.enqueue(queries.UPKEEP, queue=Queue.TRAIN)
    timed("Ordering the queue", Queue.TRAIN)
    promotion.promote(editor, ModelVersion.objects.get().pk)
    timed(f"Scoring {UNREVIEWED:,} checks again", Queue.IO)


def main() -> None:
    with TemporaryDirectory() as folder:
        made_up.open_desk(FACTCHECK_HOME=folder, DATABASE_URL="", CELERY_BROKER_URL="")
        fill(Path(folder))
        measure()


if __name__ == "__main__":
    main()
