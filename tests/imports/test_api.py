import json

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.imports import run, services
from factcheck.claims.jobs.handlers import Run
from factcheck.claims.models import Check, Import, Job
from tests.files.helpers import zipped
from tests.support.checks import picture, upload
from tests.support.people import api, site

URL = "/api/v1/imports/"


def send(client, content, name="claims.csv", **fields):
    data = content.encode() if isinstance(content, str) else content
    return client.post(URL, {"file": upload(data, name), **fields}, format="multipart")


def uploads():
    return (
        set(default_storage.listdir("imports/uploads")[1])
        if default_storage.exists("imports/uploads")
        else set()
    )


def test_a_script_imports_a_file_and_fetches_its_bad_rows(editor, work):
    client, before = api(editor), uploads()
    mapping = json.dumps({"claim": "Lede"})
    sent = send(client, "Lede,evidence\na,b\n,c\n", mapping=mapping, private=True, licence="CC0-1.0")
    assert (sent.status_code, sent.data["status"], Check.objects.count()) == (201, "running", 0)

    work("io")

    found = client.get(sent["Location"]).data
    assert [found[name] for name in ("status", "added", "bad", "private", "licence")] == [
        "done",
        1,
        1,
        True,
        "CC0-1.0",
    ]
    assert b"3,This row has no claim" in client.get(f"{sent['Location']}bad-rows/").getvalue()
    assert client.get(URL).data["results"] == [found]
    assert uploads() == before
    assert client.patch(sent["Location"], {"licence": "MIT"}).data["private"] is True
    assert client.delete(sent["Location"]).status_code == 400


def test_a_draft_is_previewed_corrected_and_started_once(editor, work):
    client = api(editor)
    url = send(client, "Lede,Source\na,b\n", draft=True)["Location"]
    assert "No column holds the claim" in client.post(f"{url}preview/").data["error"]
    assert client.post(f"{url}start/").status_code == 400

    mapping = {"mapping": {"claim": "Lede", "evidence": "Source"}}
    assert client.post(f"{url}preview/", mapping).data["rows"][0]["evidence"] == "b"
    client.post(f"{url}start/", mapping)
    client.post(f"{url}start/", mapping)
    work("io")

    assert (Job.objects.filter(kind="import").count(), Check.objects.get().evidence.text) == (1, "b")


def test_a_cancelled_import_keeps_its_rows_and_can_carry_on(editor, work, monkeypatch):
    monkeypatch.setattr(run, "BATCH_ROWS", 2)
    client = api(editor)
    url = send(client, "claim\n" + "\n".join("abcde"))["Location"]
    with monkeypatch.context() as patch:
        patch.setattr(Run, "progress", lambda *_: client.post(f"{url}cancel/"))
        work("io")
    assert [client.get(url).data[name] for name in ("status", "added")] == ["cancelled", 2]

    client.post(f"{url}start/")
    work("io")

    assert client.get(url).data["summary"] == "Added 5 checks."


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        (b"PK\3\4 cut short", {}, "damaged"),
        ("a,b\n1,2\n", {}, "No column holds"),
        ("claim\na\n", {"mapping": '{"nonsense": "claim"}'}, "The fields are"),
        ("claim\na\n", {"mapping": "[1]"}, "dictionary"),
        ("claim\n" + "a\n" * 1000, {}, "FACTCHECK_MAX_IMPORT_MB"),
    ],
)
def test_a_refused_upload_says_why_and_leaves_nothing(editor, set_limit, content, fields, message):
    set_limit("IMPORT_MB", 0.001)
    before = uploads()
    response = send(api(editor), content, **fields)
    assert response.status_code == 400
    assert message in response.data["detail"]
    assert (Import.objects.count(), uploads()) == (0, before)


def test_an_upload_reaches_no_file_on_the_server(editor, work, save):
    send(api(editor), f"claim_image\n{save(picture(), 'secret.jpg')}\n")
    work("io")
    assert (Check.objects.count(), Import.objects.get().bad) == (0, 1)


def test_nothing_of_a_chats_senders_is_kept(editor, work):
    chat = zipped({"Chat with Sender One.txt": "12/03/2024, 14:06 - Sender One: The bridge fell\n"})
    send(api(editor), chat, "Chat with Sender One.zip")
    work("io")
    assert Check.objects.get().claim.text == "The bridge fell"
    assert "Sender One" not in repr(list(Import.objects.values()))


def test_a_draft_that_nobody_starts_expires(editor, work):
    before = uploads()
    services.receive(editor, upload(b"claim\na\n"))
    Job.objects.update(due_at=timezone.now())
    work("io")
    assert (Import.objects.count(), uploads()) == (0, before)


def test_only_editors_reach_imports(editor, reviewer):
    pk = send(api(editor), "claim\na\n").data["id"]
    calls, pages = api(reviewer), site(reviewer)
    responses = [
        send(calls, "claim\na\n"),
        *(calls.get(URL + path) for path in ("", f"{pk}/", f"{pk}/bad-rows/")),
        *(calls.post(f"{URL}{pk}/{path}/") for path in ("preview", "start", "cancel", "refetch")),
        *(pages.get(f"/imports/{path}") for path in ("", f"{pk}/", f"{pk}/progress/", f"{pk}/bad-rows.csv")),
        *(pages.post(f"/imports/{path}") for path in ("", f"{pk}/preview/", f"{pk}/actions/")),
    ]
    assert {response.status_code for response in responses} == {403}
