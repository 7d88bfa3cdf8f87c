"""What all calls have in common, and submitting."""

import pytest
from django.test import Client
from rest_framework.test import APIClient

from annotations import listing
from annotations.api.inputs import MAX_BATCH
from factcheck.claims.models import Check, Image
from tests.support.checks import make_check, picture
from tests.support.people import api
from verifier.labels import Label

CHECKS = "/api/v1/checks/"
PAIR = {"claim": "The dam failed.", "evidence": "The dam holds."}


def refusal(response):
    assert response.json().keys() == {"code", "detail", "fields"}
    return response.status_code, response.json()["code"]


def test_every_error_has_one_shape(submitter, monkeypatch):
    client = api(submitter)
    client.raise_request_exception = False
    raw = {"content_type": "application/json"}

    assert refusal(APIClient().get(CHECKS)) == (401, "not_authenticated")
    assert refusal(client.get("/api/v1/people/")) == (403, "permission_denied")
    assert refusal(client.get("/api/v2/nothing/")) == (404, "not_found")
    assert refusal(client.get(f"{CHECKS}{10**30}/history/")) == (404, "not_found")
    assert refusal(client.put(CHECKS)) == (405, "method_not_allowed")
    assert refusal(client.post(CHECKS, "x", content_type="text/plain")) == (415, "unsupported_media_type")
    assert refusal(client.post(CHECKS, [])) == (400, "invalid")
    assert refusal(client.get(CHECKS, headers={"Host": "other.test"})) == (400, "invalid")
    for body in ("{", "[" * 100_000, r'{"label": "\ud83d"}'):
        assert refusal(client.post(CHECKS, body, **raw)) == (400, "parse_error")
    monkeypatch.setattr(listing.Listing, "page", None)
    assert refusal(client.get(CHECKS)) == (500, "server_error")


def test_a_post_without_the_last_slash_stays_a_post(db):
    response = Client().post(CHECKS[:-1])

    assert (response.status_code, response["Location"]) == (308, CHECKS)


def test_the_label_refuted_is_refused_with_the_five(reviewer):
    client, check = api(reviewer), make_check()

    for path in (CHECKS, f"{CHECKS}{check.pk}/annotations/"):
        response = client.post(path, PAIR | {"label": "Refuted"})
        assert response.status_code == 400
        assert all(label in response.json()["fields"]["label"][0] for label in Label)


def test_a_label_sent_with_a_claim_is_the_senders_answer(reviewer, submitter):
    assert api(submitter).post(CHECKS, PAIR | {"label": "Refute"}).status_code == 403
    assert not Check.objects.exists()

    assert api(reviewer).post(CHECKS, PAIR | {"Category": "Refute"}).json()["final_label"] == "Refute"


def test_a_batch_is_saved_in_order(submitter):
    response = api(submitter).post(f"{CHECKS}batch/", {"checks": [PAIR | {"id": name} for name in "cab"]})

    assert response.status_code == 201
    assert [check["external_id"] for check in response.json()["results"]] == list("cab")


def test_a_batch_with_a_bad_item_names_it_and_saves_nothing(submitter):
    def problems(checks):
        return list(api(submitter).post(f"{CHECKS}batch/", {"checks": checks}).json()["fields"])

    assert problems([PAIR, {"claim": " "}, PAIR, {}]) == ["checks.1.claim", "checks.3.claim"]
    assert problems([PAIR, {"claim_image": "photo.jpg"}]) == ["checks.1.claim_image"]
    assert problems([PAIR] * (MAX_BATCH + 1)) == ["checks"]
    assert not Check.objects.exists()


def test_an_action_can_take_all_that_a_filter_matches_but_not_a_mistyped_one(editor):
    client, tagged = api(editor), make_check(tags=["flood"])
    make_check()
    everything = {"action": "archive", "all": True}

    assert client.post(f"{CHECKS}actions/?tags=flood", everything).status_code == 400
    assert client.post(f"{CHECKS}actions/?tag=flood", everything).json() == {"changed": 1}
    assert list(Check.objects.filter(archived=True)) == [tagged]
    assert client.get(f"{CHECKS}count/").json() == {"count": 1}


def test_lists_page_by_cursor(reviewer):
    make_check(tags=list("abcde"))
    client, url, names = api(reviewer), "/api/v1/tags/?page_size=2", []

    while url:
        page = client.get(url).json()
        url, names = page["next"], names + [tag["name"] for tag in page["results"]]

    assert sorted(names) == list("abcde")


def test_the_queue_can_be_counted_released_and_unskipped(reviewer, colleague, predicted):
    client, check = api(reviewer), predicted()
    client.post("/api/v1/review/next/")

    client.post("/api/v1/review/release/", {"ids": [check.pk]})
    assert api(colleague).post("/api/v1/review/next/").json()["id"] == check.pk
    client.post(f"{CHECKS}{check.pk}/skip/")
    assert client.get("/api/v1/review/").json() == {"waiting": 0, "skipped": 1}
    client.delete("/api/v1/review/skipped/")
    assert client.get("/api/v1/review/").json() == {"waiting": 1, "skipped": 0}


@pytest.mark.parametrize(("role", "status"), [("submitter", 403), ("reviewer", 200)])
def test_anyone_flags_a_picture_and_a_reviewer_unflags_it(person, role, status):
    user = person("someone", role)
    make_check(by=user, claim_image=picture())
    path = f"/api/v1/images/{Image.objects.get().pk}/flag/"

    assert api(user).put(path, {"graphic": True}).json() == {"graphic": True}
    assert api(user).put(path, {"graphic": False}).status_code == status
