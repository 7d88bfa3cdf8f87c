"""Every route, with every method that it takes, as each role and as nobody."""

import re
from collections import defaultdict

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from annotations.models import Annotation, Doubt, Webhook
from annotations.training.queries import TRAIN
from factcheck.accounts import services
from factcheck.accounts.models import Invitation, Role
from factcheck.claims import model_store
from factcheck.claims.jobs.handlers import enqueue
from factcheck.claims.models import Import, ModelVersion, Queue
from factcheck.data_folder import FolderStorage
from factcheck.library.models import Capture, Source
from tests.library.helpers import shelved
from tests.operations.url_rules import BODIES, RULES
from tests.support.checks import picture, upload
from tests.support.people import api, site
from tests.support.review import answer

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
RANKS = ["anyone", *Role.values]


def routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).strip("^$")
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", r"{\1\2}", route)


def stated():
    rules = defaultdict(dict)
    for role, lines in RULES.items():
        for *methods, route in map(str.split, lines.strip().splitlines()):
            rules[route] |= dict.fromkeys(methods, role)
    return rules


@pytest.fixture
def things(own_storage, person, predicted, tmp_path):
    """One of all that a path can name. They belong to someone else, where that matters."""
    owner = person("owner", "admin")
    check = predicted(by=owner, claim_image=picture())
    answer(owner, check)
    api(owner).post(
        f"/api/v1/claims/{check.claim_id}/verdict/", {"verdict": "false", "rationale": "It is open."}
    )
    Doubt.objects.create(
        for_check=check, final_label="Refute", given="refute", chance=0.1, likeliest="support"
    )
    file = default_storage.save("captures/page.html", ContentFile(b"claim\nA claim"))
    draft = api(owner).post(
        "/api/v1/imports/", {"file": upload(b"claim\nA claim", "a.csv"), "draft": True}, format="multipart"
    )
    Import.objects.update(bad_rows_file=file)
    (tmp_path / "head.json").write_text("{}")
    version = ModelVersion.objects.create(
        kind="head", origin="asked", size=2, files=model_store.keep(tmp_path, ["head.json"])
    )
    job = enqueue(TRAIN, queue=Queue.TRAIN)
    return {
        "check_id": check.pk,
        "claim_id": check.claim_id,
        "sha256": check.claim.image_id,
        "size": "thumb",
        "evidence_id": shelved("A report."),
        "source_id": Source.objects.create(kind="feed", name="https://feed.example/", job=job).pk,
        "capture_id": Capture.objects.create(claim=check.claim, file=file).pk,
        "import_id": draft.json()["id"],
        "export_id": api(owner).post("/api/v1/exports/", {"format": "jsonl"}).json()["id"],
        "version_id": version.pk,
        "job_id": job.pk,
        "webhook_id": Webhook.objects.create(url="https://hook.example/", events=[]).pk,
        "user_id": person("newcomer").pk,
        "secret": services.invite(owner, Role.REVIEWER).split("/")[2],
        "invitation_id": Invitation.objects.get().pk,
    }


def send(client, method, route, things):
    """The status, with a trip to the login page as 401. Whatever the request changed is undone."""
    body = {
        name: value(things) if callable(value) else value for name, value in BODIES.get(route, {}).items()
    }
    as_json = route.startswith("/api/") and "file" not in body
    options = {"content_type": "application/json"} if as_json and method != "GET" else {}
    with transaction.atomic():
        if method in ("GET", "POST") or options:
            reply = getattr(client, method.lower())(
                route.format(**things), None if method == "GET" else body, **options
            )
        else:
            reply = client.generic(method, route.format(**things))
        transaction.set_rollback(True)
    return 401 if reply.get("Location", "").startswith("/login/?next=") else reply.status_code


def test_every_route_has_a_rule():
    assert set(routes(get_resolver().url_patterns)) == set(stated())


@pytest.mark.parametrize("rank", RANKS)
def test_each_route_lets_in_its_role_and_refuses_those_below(rank, things, person, settings, monkeypatch):
    monkeypatch.setattr(FolderStorage, "delete", lambda *_: None)  # No rollback would undo it.
    settings.METRICS_TOKEN = "made-up"
    client, things = Client(), things | {"token_id": 1, "annotation_id": 1}
    if rank != "anyone":
        client = site(user := person("visitor", rank))
        services.create_token(user, "Their own")
        things["token_id"] = user.tokens.get().pk
        things["annotation_id"] = Annotation.objects.create(for_check_id=things["check_id"], author=user).pk
    cookies, wrong = client.cookies.output(header=""), []

    for route, rule in stated().items():
        # A method with no rule must not exist. The admin, whom nothing else refuses, finds that out.
        for method in METHODS if rank == "admin" else rule:
            client.cookies.load(cookies)
            status = send(client, method, route, things)
            if method not in rule:
                fine = status == 405
            elif rule[method] == "metrics token":
                fine = status == 401
            elif RANKS.index(rank) >= RANKS.index(rule[method]):
                fine = status < 401 or (status == 404 and route.startswith("/sign-on/"))
            else:
                fine = status == 401 if rank == "anyone" else status in (403, 404)
            wrong += [] if fine else [f"{method} {route}: {status}"]

    assert not wrong, "\n".join(wrong)
