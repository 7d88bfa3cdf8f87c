"""Pages and API calls, over HTTP on loopback. A path that is written `[/api/v1]…` is both."""

import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

from benchmarks import made_up
from benchmarks.interfaces.clock import Caller, report

ROUNDS = 7
VERDICT = {"verdict": "false", "rationale": "It is made up."}
# Each line is a request: its method unless that is GET, its path, and the name of its body.
FEATURES = {
    "Upload": """
        /new/
        POST /new/ post
        POST /api/v1/checks/ post
        POST /api/v1/checks/batch/ batch
    """,
    "List and filter": """
        [/api/v1]/checks/
        [/api/v1]/checks/?cursor={check}
        [/api/v1]/checks/?predicted=Refute&sort=least_sure
        [/api/v1]/checks/?final=out_of_context
        [/api/v1]/checks/?review=disputed
        [/api/v1]/checks/?tag={common}
        [/api/v1]/checks/?external_id={check}
        [/api/v1]/checks/?assignee=reviewer1
        [/api/v1]/checks/?import=1&sort=most_sure
        [/api/v1]/checks/?import=2&sort=most_sure
        [/api/v1]/checks/?review=open&sort=least_sure
        [/api/v1]/checks/?final=out_of_context&sort=least_sure
        [/api/v1]/checks/count/
        [/api/v1]/checks/count/?predicted=Refute
        /api/v1/tags/
    """,
    "Search the checks": """
        [/api/v1]/checks/?q={common}
        [/api/v1]/checks/?q={rare}
        [/api/v1]/checks/?q={common}+{rare}
        [/api/v1]/checks/?q={common}&sort=least_sure
        [/api/v1]/checks/?q=洪水
        [/api/v1]/checks/?q=🎉
        [/api/v1]/checks/count/?q={common}
    """,
    "Read a check": """
        [/api/v1]/checks/{check}/
        /checks/{check}/progress/
        /api/v1/checks/{check}/history/
        /images/{image}/thumb
        /images/{image}/view
        /api/v1/images/{image}/
    """,
    "Review": """
        /review/
        POST /review/cards/ cards
        /review/remaining/
        /api/v1/review/
        POST /api/v1/review/next/
        POST /api/v1/review/next/?tag={common}
        POST /api/v1/review/next/?final=out_of_context
        POST /api/v1/review/next/?import=1
        POST /api/v1/review/next/?import=2
        POST /review/cards/?import=1 cards
        /review/remaining/?import=1
        POST /api/v1/checks/{check}/annotations/ label
        POST /api/v1/checks/{check}/skip/
        [/api/v1]/second-look/
    """,
    "Act on 30 checks": """
        POST [/api/v1]/checks/actions/ action
    """,
    "Dashboard": """
        [/api/v1]/dashboard/
    """,
    "Inbox": """
        /
        /?show=mine
        /?show=closed
        /backlog/
        /api/v1/claims/
        /api/v1/claims/?show=closed
    """,
    "Claim and verdict": """
        [/api/v1]/claims/{check}/
        POST /claims/{check}/ evidence
        POST /api/v1/claims/{check}/checks/ evidence
        /claims/{check}/verdict/
        POST [/api/v1]/claims/{check}/verdict/ verdict
        /claims/{check}/report/
        /claims/{check}/claimreview.json
        /api/v1/claims/{check}/claimreview/
    """,
    "Library": """
        [/api/v1]/library/
        [/api/v1]/library/?q={common}
        [/api/v1]/library/?q={rare}
        [/api/v1]/library/?q=nowhere
        [/api/v1]/library/{check}/
        [/api/v1]/library/sources/
    """,
    "Import": """
        [/api/v1]/imports/
        [/api/v1]/imports/1/
    """,
    "Export": """
        /export/
        /export/summary/?format=jsonl
        /export/summary/?format=jsonl&corrected=on
        /export/summary/?format=jsonl&blind=on&twice_reviewed=on
        /export/summary/?format=jsonl&since=2020-01-01
        /export/files/
        /api/v1/exports/
        /api/v1/exports/count/?format=jsonl
        POST /export/ export
        POST /api/v1/exports/ export
    """,
    "Models": """
        [/api/v1]/models/
        [/api/v1]/models/1/
        /models/activity/
        /api/v1/training/
        /models/1/download/
        /api/v1/models/1/file/
    """,
    "Administer": """
        [/api/v1]/account/
        [/api/v1]/people/
        [/api/v1]/webhooks/
        [/api/v1]/status/
        [/api/v1]/audit/
        [/api/v1]/workers/
        /reference/
        /healthz
    """,
    "Erase": """
        /claims/{doomed}/erase/
        POST [/api/v1]/claims/{doomed}/erase/
    """,
}


def measure(call: Caller, checks: int) -> None:
    from factcheck.claims.models import Check, Claim, Image

    chance = random.Random()
    living = Claim.objects.filter(pk__lte=checks).values_list("pk", flat=True)
    ids = chance.sample(list(living), 40 * ROUNDS)
    subjects, doomed = ids[: ROUNDS + 1], iter(ids[ROUNDS + 1 :])
    images = list(Image.objects.values_list("pk", flat=True))
    for feature, method, path, body in _requests():
        seconds = []
        for number, subject in enumerate(subjects):
            address = path.format(
                check=subject,
                doomed=next(doomed) if "doomed" in path else 0,
                image=chance.choice(images),
                common=made_up.WORDS[3 * number],
                rare=chance.choice(made_up.WORDS[20_000:]),
            )
            Check.objects.filter(leased_to=call.user).update(leased_to=None)  # So that each is a new lease.
            fields = _body(body, chance, ids)
            began = time.perf_counter()
            call(method, address, fields)
            seconds.append(time.perf_counter() - began)
        interface = "API" if path.startswith("/api/") else "page"
        first, *later = seconds
        remark = f"first {1000 * first:.0f}, slowest after it {1000 * max(later):.0f}"
        report(feature, interface, f"{method} {path}", statistics.median(later), remark)


def _requests() -> Iterator[tuple[str, str, str, str]]:
    for feature, lines in FEATURES.items():
        for words in map(str.split, lines.strip().splitlines()):
            method, path, body, *_ = [*["GET"] * (words[0] != "POST"), *words, ""]
            for prefix in ("", "/api/v1") if path.startswith("[") else ("",):
                yield feature, method, prefix + path.removeprefix("[/api/v1]"), body


def _body(name: str, chance: random.Random, ids: list[int]) -> Any:
    def post() -> dict[str, str]:
        return {"claim": made_up.sentence(chance, 20), "evidence": made_up.sentence(chance, 300)}

    some = chance.sample(ids, 30)
    return {
        "": None,
        "post": post(),
        "batch": {"checks": [post() for _ in range(5)]},
        "cards": {"want": 3},
        "label": {"label": chance.choice(made_up.LABELS)},
        "action": {"action": "tag", "value": "timed", "id": some, "ids": some},
        "evidence": {"evidence": post()["evidence"]},
        "verdict": VERDICT,
        "export": {"format": "jsonl", "tag": made_up.WORDS[0], "all": True},
    }[name]
