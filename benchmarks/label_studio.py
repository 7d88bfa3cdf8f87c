"""Times the desk beside Label Studio, on the same rows, and prints a table.

    python -m benchmarks.label_studio PEER_SCRIPT --peer-python PYTHON --rows 10000

PEER_SCRIPT is label_studio_peer.py, which times Label Studio and makes the rows. PYTHON belongs to an
environment with label-studio installed. Without it, only the desk is timed. Neither side runs a model.
"""

import argparse
import json
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import requests
from playwright.sync_api import sync_playwright

from benchmarks.interfaces.clock import timed
from tests.support.desk import Desk

PASSWORD = "plum kettle harbour"
ROUNDS = 50
# Each row's name, and where the peer's report has its figure.
ROWS = {
    "Import, s": ("import", "wall_s"),
    "Import, peak MB": ("import", "peak_rss_mb"),
    "List by API, ms": ("list_first_page", "p50_ms"),
    "Filter and sort by API, ms": ("list_filtered_sorted", "p50_ms"),
    "Search by API, ms": ("text_search", "p50_ms"),
    "List page, ms": ("list_first_page", "p50_ms"),
    "Filter and sort page, ms": ("list_filtered_sorted", "p50_ms"),
    "Search page, ms": ("text_search", "p50_ms"),
    "Next and submit by API, ms": ("next_and_submit", "p50_ms"),
    "Key to next check on screen, ms": ("browser", "submit_to_next_claim", "p50_ms"),
    "Cold review page, s": ("browser", "cold_load", "wall_s"),
    "Cold review page, bytes": ("browser", "cold_load", "bytes"),
    "Export, s": ("export_json", "wall_s"),
    "Export, peak MB": ("export_json", "peak_rss_mb"),
}
# The peer's timer looks for this, and waits for Enter where we label with a digit.
VISIBLE_CLAIM = """window.visibleClaim = () => {
  const card = document.querySelector('.review-card:not([hidden])');
  const images = [...card?.querySelectorAll('img') ?? []].filter(i => i.complete && i.naturalWidth);
  return images.length >= 2 ? card.textContent.match(/Claim \\d+:/)?.[0] : null;
};"""


def write_rows(peer: dict[str, Any], folder: Path, count: int) -> Path:
    """The peer's own tasks and pictures, in Label Studio's JSON."""
    (folder / "images").mkdir()
    for number in range(peer["IMAGE_COUNT"]):
        (folder / f"images/{number}.png").write_bytes(peer["make_png"](number))
    with (folder / "claims.json").open("w") as file:
        for number in range(count):
            task = json.dumps(peer["make_task"](number)).replace("/data/local-files/?d=", "")
            file.write(("," if number else "[") + task)
        file.write("]")
    return folder / "claims.json"


def time_command(desk: Desk, name: str, *arguments: object) -> dict[str, float]:
    seconds, memory = timed(desk, *arguments)
    return {f"{name}, s": seconds, f"{name}, peak MB": memory}


def medians_ms(actions: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The actions take turns, so that a short stall of the machine cannot fall on all of one's samples."""
    samples: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(ROUNDS):
        for name, action in actions.items():
            began = time.perf_counter()
            action()
            samples[name].append(time.perf_counter() - began)
    return {name: statistics.median(times) * 1000 for name, times in samples.items()}


def time_requests(desk: Desk, browser: requests.Session, needle: str) -> dict[str, float]:
    client = new_client()
    client.headers["Authorization"] = f"Token {desk.run('token', 'editor').stdout.strip()}"

    def label_next() -> None:
        check = client.post(f"{desk.url}/api/v1/review/next/").json()
        client.post(f"{desk.url}/api/v1/checks/{check['id']}/annotations/", json={"label": "Refute"})

    actions: dict[str, Callable[[], object]] = {"Next and submit by API, ms": label_next}
    for name, query in {
        "List": "",
        "Filter and sort": "predicted=Refute&sort=least_sure",
        "Search": f"q={needle}",
    }.items():
        for kind, path, sender in (("by API", "api/v1/checks", client), ("page", "checks", browser)):
            request = partial(sender.get, f"{desk.url}/{path}/?{query}", allow_redirects=False)
            actions[f"{name} {kind}, ms"] = request
    return medians_ms(actions)


def time_browser(desk: Desk, client: requests.Session, peer: dict[str, Any]) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=peer["BROWSER_FLAGS"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.context.add_cookies(
            [{"name": c.name, "value": c.value, "url": desk.url} for c in client.cookies]
        )
        page.route("**/*", peer["keep_local"])  # As for the peer, this turns the browser's cache off.
        page.add_init_script(VISIBLE_CLAIM)
        loaded = []
        page.on("requestfinished", lambda request: "/images/" in request.url or loaded.append(request))
        began = time.perf_counter()
        page.goto(f"{desk.url}/review/", wait_until="commit")
        page.wait_for_function("() => window.visibleClaim()")
        figures = {"Cold review page, s": time.perf_counter() - began}
        page.wait_for_timeout(500)
        sizes = [request.sizes() for request in list(loaded)]
        figures["Cold review page, bytes"] = sum(
            s["responseBodySize"] + s["responseHeadersSize"] for s in sizes
        )
        samples = []
        for _ in range(20):
            page.wait_for_timeout(500)
            page.evaluate(peer["TIME_NEXT_CLAIM"].replace("'Enter'", "'5'"))
            page.keyboard.press("5")
            samples.append(page.evaluate("() => window.nextClaim"))
    return figures | {"Key to next check on screen, ms": statistics.median(samples)}


def new_client() -> requests.Session:
    client = requests.Session()
    client.trust_env = False
    client.hooks["response"].append(lambda response, **_: response.raise_for_status())
    return client


def log_in(desk: Desk) -> requests.Session:
    client = new_client()
    client.get(f"{desk.url}/login/")
    form = {
        "username": "editor",
        "password": PASSWORD,
        "csrfmiddlewaretoken": client.cookies["factcheck_csrf"],
    }
    client.post(f"{desk.url}/login/", form)
    return client


def time_desk(peer: dict[str, Any], folder: Path, count: int) -> dict[str, float]:
    desk = Desk(folder)
    desk.run("user", "add", "editor", "--role", "editor", "--password-stdin", input=PASSWORD)
    figures = time_command(desk, "Import", "import", write_rows(peer, folder, count))
    subprocess.run([sys.executable, "-m", "benchmarks.made_up"], env=desk.env, check=True)
    try:
        desk.serve("--no-worker")
        client = log_in(desk)
        figures |= time_requests(desk, client, peer["NEEDLE"]) | time_browser(desk, client, peer)
    finally:
        desk.stop()
    figures |= time_command(
        desk, "Export", "export", "--format", "jsonl", "--all", "-o", folder / "out.jsonl"
    )
    with (folder / "out.jsonl").open("rb") as exported:
        if sum(1 for _ in exported) != count:
            raise SystemExit("The export is incomplete.")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer_script")
    parser.add_argument("--peer-python")
    parser.add_argument("--rows", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours, report = time_desk(runpy.run_path(options.peer_script), Path(scratch), options.rows), None
        print(json.dumps(ours), file=sys.stderr)
        if options.peer_python:
            command = [
                sys.executable,
                options.peer_script,
                "--python",
                options.peer_python,
                "--rows",
                str(options.rows),
            ]
            report = json.loads(subprocess.check_output([*command, "--data-dir", f"{scratch}/peer"]))
    print(f"| {options.rows:,} checks | Desk | Label Studio | Ratio |\n|---|--:|--:|--:|")
    for name, keys in ROWS.items():
        theirs = report
        for key in keys if report else ():
            theirs = theirs[key]
        comparison = f"{theirs:,} | {theirs / ours[name]:.1f}x" if report else " | "
        print(f"| {name} | {ours[name]:,.{2 if ours[name] < 10 else 0}f} | {comparison} |")


if __name__ == "__main__":
    main()
