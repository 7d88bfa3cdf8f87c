"""Exports through the page and the API, and dataset versions."""

import hashlib

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.exports import services
from annotations.models import Export
from factcheck.claims.models import Claim
from tests.exports.helpers import answer, archive_of, body_of, csv_rows, json_rows, labelled
from tests.support.browser import PHONE, accessibility_faults
from tests.support.checks import picture
from tests.support.people import api, site

EXPORTS = "/api/v1/exports/"
VERSION = {"format": "huggingface", "name": "floods-v1"}


def test_one_click_downloads_the_factify_zip(editor):
    labelled(editor, claim_image=picture())

    archive = archive_of(site(editor).post("/export/", {"format": "factify"}, follow=True))

    assert archive.read(csv_rows(archive.read("factify.csv"))[0]["claim_image"])


def test_an_empty_export_says_what_was_left_out(editor, predicted):
    predicted()

    page = site(editor).post("/export/", {"format": "csv"}).text

    assert "There is nothing to export. Left out: 1 without a final label." in page
    assert "<strong>0 checks.</strong>" in page
    assert not Export.objects.exists()


def test_only_editors_export(editor, reviewer):
    labelled(editor)
    pk = api(editor).post(EXPORTS, {"format": "csv"}).json()["id"]
    client, browser = api(reviewer), site(reviewer)

    replies = [
        *(client.get(EXPORTS + path) for path in ("", f"{pk}/", f"{pk}/file/", "count/?format=csv")),
        *(browser.get(f"/export/{path}") for path in ("", "summary/", "files/", f"{pk}/download/")),
        client.post(EXPORTS, {"format": "csv"}),
        client.delete(f"{EXPORTS}{pk}/"),
        browser.post(f"/export/{pk}/remove/"),
    ]

    assert {reply.status_code for reply in replies} == {403}


def test_whoever_downloads_a_prediction_is_no_longer_its_blind_reviewer(editor, admin, predicted, settings):
    settings.BLIND_SHARE = 0.5
    check = predicted(blind_draw=0)
    made = api(editor).post(EXPORTS, {"format": "jsonl", "all": True}).json()

    (row,) = json_rows(body_of(api(admin).get(made["download"])).decode())

    assert row["prediction"] == "Refute"
    assert api(editor).get(f"/api/v1/checks/{check.pk}/").json()["blind"]
    assert answer(admin, check).saw_prediction


def test_a_large_export_is_left_to_a_worker_and_can_be_cancelled(editor, work, monkeypatch):
    monkeypatch.setattr(services, "AT_ONCE_ROWS", 1)
    client, checks = api(editor), [labelled(editor), labelled(editor)]
    kept, cancelled = (client.post(EXPORTS, {"format": "jsonl"}) for _ in range(2))
    assert (kept.json()["status"], kept.json()["download"]) == ("queued", None)
    assert client.get(kept["Location"] + "file/").status_code == 400

    client.delete(cancelled["Location"])
    work("io")

    (done,) = client.get(EXPORTS).json()["results"]
    rows = json_rows(body_of(client.get(done["download"])).decode())
    assert [row["check_id"] for row in rows] == [check.pk for check in checks]


def test_a_version_never_changes(editor):
    client, check = api(editor), labelled(editor)
    version = client.post(EXPORTS, VERSION).json()
    answer(editor, check, "Support_Text")

    again = client.post(EXPORTS, VERSION)

    assert "Versions never change" in again.json()["fields"]["name"][0]
    assert hashlib.sha256(body_of(client.get(version["download"]))).hexdigest() == version["sha256"]


def test_erasing_a_check_withdraws_the_versions_that_hold_it(editor, django_capture_on_commit_callbacks):
    client = api(editor)
    labelled(editor)
    client.post(EXPORTS, VERSION)
    erased = labelled(editor, "Names a child")
    download = client.post(EXPORTS, VERSION | {"name": "floods-v2"}).json()["download"]
    stored = Export.objects.get(name="floods-v2").file

    with django_capture_on_commit_callbacks(execute=True):
        erased.delete()

    assert [each["status"] for each in client.get(EXPORTS).json()["results"]] == ["withdrawn", "done"]
    assert client.get(download).status_code == 400
    assert not default_storage.exists(stored)


def test_a_version_is_held_back_while_one_of_its_claims_is_private(editor):
    labelled(editor)
    download = api(editor).post(EXPORTS, VERSION).json()["download"]

    Claim.objects.update(private=True)

    assert "marked private" in api(editor).get(download).json()["detail"]


def test_only_named_versions_outlive_a_day(editor):
    labelled(editor)
    for asked in (VERSION, {"format": "csv"}):
        api(editor).post(EXPORTS, asked)

    Export.objects.update(created_at=timezone.now() - 2 * services.UNNAMED_LIFETIME)

    assert [each["name"] for each in api(editor).get(EXPORTS).json()["results"]] == ["floods-v1"]


@pytest.mark.browser
def test_the_page_counts_downloads_and_freezes(visit, editor):
    labelled(editor)
    labelled(editor, archived=True)
    page = visit(editor, "/export/", viewport=PHONE)

    page.get_by_label("Add archived checks").check()
    page.get_by_text("2 checks.").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    page.get_by_label("Hugging Face").check()
    page.get_by_label("Version name").fill("floods-v1")
    page.get_by_role("button", name="Export").click()

    page.get_by_text("Frozen version").wait_for()
    assert download.value.suggested_filename.startswith("checks-factify-")
    assert not accessibility_faults(page)
