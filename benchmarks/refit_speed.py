"""Times training on a desk of 10,000 reviewed checks: python -m benchmarks.refit_speed

The desk is a scratch one, and its features are made up, as many as the shipped head reads.
"""

import csv
import os
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

REVIEWED, UNREVIEWED = 10_000, 2_000


def fill(folder: Path) -> None:
    from annotations.imports.services import import_now
    from factcheck.claims.jobs import leases, predictions
    from factcheck.claims.models import Check
    from factcheck.files.table import open_table
    from factcheck.verifier_setup import configured_verifier
    from verifier.labels import TextRelation
    from verifier.pipeline import labelled
    from verifier.stance import Stance
    from verifier.types import Finding, Result

    verifier, relations = configured_verifier(), list(TextRelation)

    def made_up(check: Check) -> Result:
        number = int(check.external_id)
        noise = random.Random(number).gauss
        features = {name: noise(0, 1) for name in verifier.head.parts["text"].weights}
        features[["support_odds", "relatedness", "refute_odds"][number % 3]] += 2
        found = (Finding(part=check.claim.text, passage="Evidence", start=0, end=8, stance=relations[0]),)
        versions = {"model_version": verifier.version, "feature_version": verifier.feature_version}
        return labelled(
            Result(features=features, findings=found, **versions), Stance(findings=found), verifier.head
        )

    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["id", "claim", "evidence", "label"])
        csv.writer(file).writerows(
            [n, f"Claim {n}. " * 12, f"Evidence {n}. " * 120, relations[n % 3] * (n < REVIEWED)]
            for n in range(REVIEWED + UNREVIEWED)
        )
    with open_table(folder / "rows.csv") as table:
        import_now(table, private=False, licence="", progress=lambda *_: None)
    while lease := leases.take(Check.objects.all(), 500):
        checks = lease.held().select_related("claim", "evidence")
        predictions.record(lease, {check: made_up(check) for check in checks})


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
        os.environ.update(FACTCHECK_HOME=folder, DATABASE_URL="", CELERY_BROKER_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "factcheck.settings"
        from factcheck.startup import open_desk

        open_desk()
        fill(Path(folder))
        measure()


if __name__ == "__main__":
    main()
