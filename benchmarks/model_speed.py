"""Each speed figure in docs/accuracy.md, on the workload file. Run these on a quiet machine."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from benchmarks.model_accuracy import Figures
from benchmarks.public_sets import rows
from tests.support.desk import Desk, wait_for

WORKLOAD = "composed/workload/claims.csv"
PASSWORD = "plum kettle harbour"
UPLOADS = 15


def timed(*command: object) -> tuple[float, float]:
    """Seconds from start to exit, and peak memory in GB."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e9


def predict(options: Namespace) -> Figures:
    seconds, memory = timed(
        "-m", "factcheck", "predict", options.data / WORKLOAD, "--profile", options.profile
    )
    yield "predict", f"{seconds:.1f} s, {memory:.2f} GB"
    if options.reference:
        plain_seconds, plain_memory = timed(options.reference, options.data / WORKLOAD, os.devnull)
        yield "Plain pipeline", f"{plain_seconds:.1f} s, {plain_memory:.2f} GB"
        yield "Speed-up", f"{plain_seconds / seconds:.1f}x"


@contextmanager
def new_desk(options: Namespace) -> Iterator[Desk]:
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder), FACTCHECK_PROFILE=options.profile)
        desk.run("user", "add", "editor", "--role", "editor", "--password-stdin", input=PASSWORD)
        try:
            yield desk
        finally:
            desk.stop()


def worker(options: Namespace) -> Figures:
    with new_desk(options) as desk:
        desk.run("import", (options.data / WORKLOAD).resolve())
        with closing(sqlite3.connect(next(desk.home.glob("*.sqlite3")))) as database:
            waiting = "SELECT count(*) FROM claims_check WHERE status != 'done'"
            began = time.perf_counter()
            desk.start("worker")
            wait_for(lambda: database.execute(waiting).fetchone() == (0,), seconds=1800)
            yield "Worker, from its start", f"{time.perf_counter() - began:.1f} s"


def upload(options: Namespace) -> Figures:
    from playwright.sync_api import sync_playwright

    seconds = []
    with new_desk(options) as desk, sync_playwright() as playwright:
        desk.serve()
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(base_url=desk.url)
        page.goto("/login/")
        page.fill("[name=username]", "editor")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/login/" not in url)
        for row in rows(options.data / WORKLOAD, UPLOADS + 1):
            page.goto("/new/")
            for name, text, image in (
                ("claim", row.claim, row.claim_image),
                ("evidence", row.evidence, row.evidence_image),
            ):
                page.fill(f"[name={name}]", text)
                file = {"name": "picture.jpg", "mimeType": "image/jpeg", "buffer": image.read()}
                page.set_input_files(f"[name={name}_image]", file)
            page.wait_for_timeout(1000)
            began = time.perf_counter()
            page.click("#send")
            page.wait_for_function("() => document.querySelector('mark.deciding')", timeout=600_000)
            seconds.append(time.perf_counter() - began)
    warm = seconds[1:]  # The first waits for the models to load.
    yield (
        "Upload to result on screen",
        f"median {median(warm):.2f} s, slowest of {len(warm)} {max(warm):.2f} s",
    )


MEASURES = {each.__name__: each for each in (predict, worker, upload)}
