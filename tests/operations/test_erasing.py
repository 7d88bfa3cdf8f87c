import subprocess
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from annotations.models import Webhook, WebhookEvent
from factcheck.accounts.models import AuditEntry
from factcheck.claims import search
from factcheck.claims.models import Check, Claim, Evidence, Image
from factcheck.library.models import Verdict
from factcheck.operations import wiping
from tests.library.helpers import shelved
from tests.support.checks import make_check, picture, upload
from tests.support.people import api, site
from tests.support.review import answer

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]

WORD = "zyxwvut"
SECRET = f"The informant {WORD} lives by the harbour bridge."


@pytest.fixture(autouse=True)
def empty_index():
    """Django empties only the tables of models after a test."""
    yield
    with connection.cursor() as cursor:
        for table in search.TABLES:
            sqlite = f"INSERT INTO {table}({table}) VALUES ('delete-all')"
            cursor.execute(sqlite if connection.vendor == "sqlite" else f"TRUNCATE {table}")


def erase(admin, check, **options):
    return api(admin).post(f"/api/v1/claims/{check.claim_id}/erase/", options)


def traces(folder):
    """Every table and file that holds the word."""
    found = {str(path) for path in folder.rglob("*") if path.is_file() and WORD.encode() in path.read_bytes()}
    with connection.cursor() as cursor:
        # FTS5 cannot be scanned, and its own tables can.
        unreadable = set(search.TABLES) if connection.vendor == "sqlite" else set()
        for table in set(connection.introspection.table_names()) - unreadable:
            cursor.execute(f"SELECT * FROM {table}")
            cells = (cell for row in cursor.fetchall() for cell in row)
            if any(WORD in str(bytes(cell) if isinstance(cell, memoryview) else cell) for cell in cells):
                found.add(table)
    if connection.vendor == "sqlite":
        # By another process: closing a file of SQLite's in this one would drop its locks.
        database = Path(connection.settings_dict["NAME"])
        grep = ["grep", "-l", WORD, *database.parent.glob(f"{database.name}*")]
        found |= set(subprocess.run(grep, capture_output=True, text=True).stdout.split())
    return found


def test_an_erased_claim_is_in_no_table_index_file_or_free_page(admin, work, bring, own_storage):
    Webhook.objects.create(url="https://hook.example/", events=WebhookEvent.values, paused=True)
    neighbours = [make_check(f"Another post, number {number}") for number in range(30)]
    check = make_check(
        SECRET, f"It says: {SECRET}", claim_image=picture(1), evidence_image=picture(2), tags=[WORD]
    )
    bring(f"id,claim,evidence,label\n1,{SECRET},A report,Refute\n2,{SECRET},A report,Nonsense\n")
    draft = {"file": upload(f"claim\n{SECRET}".encode(), "draft.csv"), "draft": True}
    api(admin).post("/api/v1/imports/", draft, format="multipart")
    work(search=True)
    answer(admin, check, note=f"About {WORD}")
    api(admin).post(
        f"/api/v1/claims/{check.claim_id}/verdict/", {"verdict": "false", "rationale": f"{WORD} does not."}
    )
    site(admin).get(f"/images/{check.claim.image_id}/thumb")
    export = api(admin).post("/api/v1/exports/", {"format": "jsonl", "images": False}).json()
    assert len(traces(own_storage)) >= 10

    assert len(erase(admin, check, copies=True).json()["claims"]) == 2
    assert not [path for path in own_storage.rglob("*") if path.is_file()]
    work("io")

    assert traces(own_storage) == set()
    assert not Image.objects.exists()
    assert api(admin).get(f"/api/v1/exports/{export['id']}/").json()["status"] == "withdrawn"
    assert api(admin).get("/api/v1/checks/", {"q": WORD}).json()["results"] == []
    assert len(api(admin).get("/api/v1/checks/?q=another&page_size=99").json()["results"]) >= len(neighbours)
    assert AuditEntry.objects.filter(action="erasure", actor=admin, detail=f"Claim {check.claim_id}").exists()
    assert not wiping.unfinished()


def test_what_others_use_stays(admin):
    check, other = (make_check(text, claim_image=picture()) for text in (SECRET, "Another post"))
    library = shelved("A published report.")
    Check.objects.create(claim=check.claim, evidence_id=library, due_at=None)
    search.index(Check.objects.filter(evidence=library))

    assert site(admin).post(f"/claims/{check.claim_id}/erase/").status_code == 302

    assert list(Claim.objects.all()) == [other.claim]
    assert set(Evidence.objects.values_list("pk", flat=True)) == {other.evidence_id, library}
    assert site(admin).get(f"/images/{other.claim.image_id}/view").status_code == 200


def test_a_repeat_keeps_the_verdict_without_the_erased_words(admin, work, own_storage):
    check, repeat = make_check(SECRET), make_check("Someone lives by the bridge.")
    api(admin).post(f"/api/v1/claims/{repeat.claim_id}/join/", {"repeats": check.claim_id})
    api(admin).post(
        f"/api/v1/claims/{check.claim_id}/verdict/", {"verdict": "false", "rationale": "Nobody does."}
    )

    erase(admin, check)
    work("io")

    assert Verdict.objects.get().claim == repeat.claim
    assert traces(own_storage) == set()


def test_a_claim_erased_while_it_is_predicted_does_not_come_back(admin, work, fake_verifier, own_storage):
    check, other, usual = make_check(SECRET), make_check(), fake_verifier.answer
    fake_verifier.answer = lambda case: (erase(admin, check), usual(case))[1]

    work()
    work("io")

    assert Check.objects.get() == other
    assert Check.objects.get().status == "done"
    assert traces(own_storage) == set()


def test_a_worker_finishes_erasing_if_the_storage_was_down(admin, work, monkeypatch, own_storage):
    check = make_check(SECRET, claim_image=picture())
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "delete", lambda name: 1 / 0)
        assert erase(admin, check).status_code == 200
    assert "still to be wiped" in site(admin).get("/status/").text

    work("io")

    assert not [path for path in own_storage.rglob("*") if path.is_file()]
    assert not wiping.unfinished()
