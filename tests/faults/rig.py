"""A desk under steady use, that remembers what it was promised."""

import itertools
import os
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psycopg2
import requests

from tests.faults.servers import family, is_alive, kill
from tests.support.desk import Desk, wait_for

ROOT = Path(__file__).parents[2]
FAKE_MODEL = {"PYTHONPATH": os.pathsep.join(map(str, (ROOT / "tests/faults/startup", ROOT)))}


def rows(desk, query):
    url = desk.env["DATABASE_URL"]
    connection = (
        psycopg2.connect(url) if url else sqlite3.connect(desk.env["FACTCHECK_HOME"] + "/desk.sqlite3")
    )
    with closing(connection):
        cursor = connection.cursor()
        cursor.execute(query)
        return cursor.fetchall()


class Rig:
    def __init__(self, folder, *, database=None, broker=None, bucket=None, **settings):
        self.database, self.broker, self.bucket = database, broker, bucket
        servers = {"DATABASE_URL": database.url, "CELERY_BROKER_URL": broker.url} if database else {}
        usual = {"CELERY_BROKER_URL": "", "FACTCHECK_JOB_LEASE_SECONDS": "2", "FACTCHECK_LOG_JSON": "true"}
        self.desk = Desk(
            folder, **FAKE_MODEL | usual | servers | (bucket.settings if bucket else {}) | settings
        )
        self.client = self.desk.client()
        self.web, self.workers = None, [None, None] if database else []
        self.accepted, self.pictures, self.labels, self.replies = set(), set(), {}, Counter()
        self.numbers, self.resting, self.user = itertools.count(), threading.Event(), None

    def start(self):
        """Start whatever is not running, as Docker or systemd would."""
        for process in filter(None, (self.web, *self.workers)):
            if not any(map(is_alive, family(process)[:1])):
                process.wait()  # One that was just killed may still have threads, and seem to run.
        for place, worker in enumerate(self.workers):
            if not worker or worker.poll() is not None:
                self.workers[place] = self.desk.start("worker", "--queue", "models")
        if not self.web or self.web.poll() is not None:
            self.web = self.desk.serve(*(["--no-worker"] if self.database else []))
        return self

    def processes(self):
        return [process for parent in (self.web, *self.workers) if parent for process in family(parent)]

    def model_workers(self):
        found = []
        for process in self.processes():
            with suppress(Exception):
                found += [process] if {"--child", "models"} <= set(process.cmdline()) else []
        return found

    def call(self, method, path, **options):
        """None if the connection failed."""
        try:
            reply = self.client.request(method, f"{self.desk.url}/api/v1/{path}", timeout=90, **options)
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            return None
        self.replies[reply.status_code] += 1
        return reply

    def submit(self, claim=None, *, image=None):
        from tests.support.checks import picture

        number = next(self.numbers)
        with_image = number % 2 if image is None else image
        fields = {
            "claim": claim or f"Confidential rumour{number}",
            "evidence": f"Confidential report{number}",
        }
        files = {"claim_image": ("photo.jpg", picture(number))} if with_image else None
        reply = self.call("POST", "checks/", data=fields, files=files)
        if reply is not None and reply.status_code == 201:
            self.accepted.add(reply.json()["id"])
            self.pictures |= {reply.json()["claim_image"]} - {None}
        return reply

    def review(self):
        served = self.call("POST", "review/next/")
        if served is not None and served.status_code == 200:
            check = served.json()["id"]
            reply = self.call("POST", f"checks/{check}/annotations/", json={"label": "Refute"})
            if reply is not None and reply.ok:
                self.labels[reply.json()["id"]] = check

    def use(self):
        """Upload and label in the background, until `rest`."""

        def loop():
            pause = 0
            while not self.resting.wait(pause):
                start = time.monotonic()
                self.submit()
                self.review()
                pause = min(3, 0.1 + 2 * (time.monotonic() - start))  # Leaves a slow machine to the workers.

        # At 100 labels, training would ask for a second run of each check, for features that the fake lacks.
        assert self.client.patch(f"{self.desk.url}/api/v1/training/", json={"auto_train": False}).ok
        self.resting.clear()
        self.user = threading.Thread(target=loop, daemon=True)
        self.user.start()
        self.await_progress()

    def rest(self):
        self.resting.set()
        if self.user:
            self.user.join()

    def await_progress(self):
        """Wait until there are more uploads, labels and predictions than now."""

        def counts():
            return len(self.accepted), len(self.labels), self.count("claims_prediction")

        before = counts()
        wait_for(lambda: all(now > then for now, then in zip(counts(), before, strict=True)))

    def count(self, source):
        return rows(self.desk, f"SELECT count(*) FROM {source}")[0][0]

    def assert_nothing_lost(self, failed=()):
        """Every accepted check has exactly one result, and every acknowledged label and image is there."""
        self.rest()
        wait_for(lambda: not self.count("claims_check WHERE status IN ('queued', 'running')"), 300)
        found = rows(
            self.desk,
            """SELECT id, status, (SELECT count(*) FROM claims_prediction WHERE for_check_id = c.id),
            final_label FROM claims_check c""",
        )
        results = {pk: (status, predictions) for pk, status, predictions, _ in found}
        assert self.accepted and self.accepted <= set(results)
        wrong = {
            pk: got for pk, got in results.items() if got != (("failed", 0) if pk in failed else ("done", 1))
        }
        assert not wrong, (
            wrong,
            rows(self.desk, "SELECT id, attempts, error FROM claims_check WHERE error != ''"),
        )
        stored = dict(rows(self.desk, "SELECT id, for_check_id FROM annotations_annotation"))
        assert self.labels.items() <= stored.items()
        assert set(self.labels.values()) <= {pk for pk, *_, label in found if label == "Refute"}
        assert all(self.client.get(url).ok for url in self.pictures)
        assert self.database or rows(self.desk, "PRAGMA integrity_check") == [("ok",)]
        assert 500 not in self.replies, self.desk.log
        assert "Confidential" not in self.desk.log

    def close(self):
        self.rest()
        kill(self.processes())
        for process in self.desk.processes:
            process.kill()
            process.wait()
