import pytest
from django.utils import timezone

from factcheck.claims.models import Check, Job
from tests.support.checks import picture
from tests.support.people import api, site

TABLE = "claim,claim_image,evidence,evidence_image\na,http://public.test/a,b,http://public.test/b\n"


def test_a_check_waits_for_its_linked_images(bring, web, work, fake_verifier):
    web.pages = {"/a": picture(1), "/b": picture(2)}
    bring(TABLE)
    work()
    assert (web.requests, fake_verifier.batches) == ([], [])

    work("io")
    work()

    check = Check.objects.get()
    assert (check.status, check.has_both_pictures) == ("done", True)


def test_a_dead_link_shows_and_can_be_tried_again(bring, web, work, editor):
    web.pages = {"/a": picture(1)}
    record = bring(TABLE + "c,,b,http://public.test/b\n")
    work("io")
    work()
    check, client = Check.objects.earliest("pk"), site(editor)
    assert (check.status, check.has_both_pictures) == ("done", False)
    assert "status 404" in client.get(check.get_absolute_url()).text
    assert "2 checks have an image link that gave no image" in client.get(record.get_absolute_url()).text

    web.pages["/b"] = picture(2)
    client.post(f"/checks/{check.pk}/actions/", {"action": "refetch"})
    work("io")
    work()

    assert [each.predictions.count() for each in Check.objects.all()] == [2, 2]
    assert Check.objects.get(pk=check.pk).has_both_pictures
    assert "gave no image" not in client.get(record.get_absolute_url()).text


@pytest.mark.parametrize(
    ("link", "note", "tries"),
    [
        ("public.test/busy", "status 503", 3),
        ("public.test/page", "not a usable image", 1),
        ("office.test/", "private", 0),
    ],
)
def test_a_link_that_never_gives_an_image_holds_nothing_up(bring, web, work, link, note, tries):
    web.pages = {"/busy": lambda handler: handler.reply(503), "/page": b"<html>Gone</html>"}
    bring(f"claim,claim_image\na,http://{link}\n")
    for _ in range(3):
        Job.objects.exclude(due_at=None).update(due_at=timezone.now())
        work("io")
    work()

    check = Check.objects.get()
    assert (check.status, len(web.requests)) == ("done", tries)
    assert note in check.claim.image_error


def test_the_api_takes_a_link_and_refuses_a_path(web, work, submitter, save):
    web.pages = {"/a": picture()}
    client = api(submitter)
    for path in (str(save(picture(), "a.jpg")), "a.jpg", "file:///a.jpg"):
        assert "claim_image" in client.post("/api/v1/checks/", {"claim_image": path}).data["fields"]

    sent = client.post(
        "/api/v1/checks/", {"claim_image": "http://public.test/a", "document_image": "http://public.test/b"}
    )
    work("io")
    work()

    check = client.get(sent["Location"]).data
    assert (check["status"], client.get(check["claim_image"]).status_code) == ("done", 200)
    assert "404" in check["evidence_image_error"]


def test_a_label_given_without_the_picture_does_not_come_to_mean_that_they_differ(bring, web, work, editor):
    web.pages = {"/a": picture(1)}
    record, client = bring(TABLE), api(editor)
    work("io")
    check = Check.objects.get()
    client.post(f"/api/v1/checks/{check.pk}/annotations/", {"label": "Support_Text"})

    web.pages["/b"] = picture(1)
    assert client.post(f"/api/v1/imports/{record.pk}/refetch/").data == {"changed": 1}
    work("io")

    assert client.get(f"/api/v1/checks/{check.pk}/").data["final_label"] is None
    assert client.post("/api/v1/review/next/").data["id"] == check.pk
    assert "needs another look" in site(editor).get(check.get_absolute_url()).text
