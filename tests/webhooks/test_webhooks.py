"""Every connection here ends at one loopback server, whatever address the guard was shown."""

import json

import pytest
import standardwebhooks
from django.utils import timezone

from annotations.models import Delivery
from annotations.webhooks import tasks
from factcheck.claims.models import Job
from tests.exports.helpers import answer, labelled
from tests.files.web import Handler, web  # noqa: F401
from tests.support.people import api, site

WEBHOOKS = "/api/v1/webhooks/"


@pytest.fixture
def receiver(web, monkeypatch):  # noqa: F811
    """Answers with each of its `statuses`, then with 204."""
    web.received, web.statuses = [], []

    def receive(handler):
        web.received.append(
            (dict(handler.headers), handler.rfile.read(int(handler.headers["Content-Length"])))
        )
        handler.reply(web.statuses.pop(0) if web.statuses else 204, Location="http://public.test/moved")

    monkeypatch.setattr(Handler, "do_POST", receive, raising=False)
    return web


@pytest.fixture
def add(admin, receiver):
    return lambda url="http://public.test/hook", **fields: (
        api(admin).post(WEBHOOKS, {"url": url} | fields).json()
    )


@pytest.fixture
def work_until_done(work):
    def run():
        while Job.objects.filter(kind="webhook", due_at__isnull=False).update(due_at=timezone.now()):
            work("io")

    return run


def messages(receiver):
    return [json.loads(body) for _, body in receiver.received]


def state(admin):
    return api(admin).get(WEBHOOKS).json()["results"][0]


def test_a_prediction_and_a_final_label_are_announced_and_signed(add, receiver, admin, predicted, work):
    secret, check = add()["secret"], predicted(external_id="007")
    answer(admin, check, "Support_Text")

    work("io")

    first, second = (standardwebhooks.Webhook(secret).verify(body, head) for head, body in receiver.received)
    assert (first["type"], first["data"]["prediction"]["label"]) == ("check.predicted", "Refute")
    assert (second["type"], second["data"]["final_label"]) == ("check.labelled", "Support_Text")
    assert (second["data"]["id"], second["data"]["external_id"]) == (check.pk, "007")
    assert check.claim.text not in str(receiver.received)
    assert "secret" not in state(admin)
    assert not Delivery.objects.exists()


def test_only_the_chosen_events_are_sent(add, receiver, admin, predicted, work):
    add(events=["check.labelled"])
    answer(admin, predicted())

    work("io")

    assert [message["type"] for message in messages(receiver)] == ["check.labelled"]


def test_a_webhook_is_no_way_round_blind_review(add, receiver, reviewer, predicted, work, settings):
    settings.BLIND_SHARE = settings.SECOND_OPINION_SHARE = 0.5
    add()
    answer(reviewer, predicted(blind_draw=0, second_draw=0), "Support_Text")

    work("io")

    sent = [message["data"] for message in messages(receiver)]
    assert [(data["prediction"], data["final_label"], data["withheld"]) for data in sent] == [
        (None, None, True)
    ] * 2


def test_a_message_is_tried_again_later_under_the_same_id(add, receiver, admin, work, work_until_done):
    add()
    receiver.statuses += [503, 302]
    labelled(admin)

    work("io")
    assert (len(receiver.received), state(admin)["waiting"]) == (1, 1)
    work_until_done()

    assert len(receiver.received) == 3
    assert len({(headers["Webhook-Id"], body) for headers, body in receiver.received}) == 1
    assert receiver.requests == []  # The redirect was not followed.


def test_a_dead_receiver_is_paused_and_resuming_sends_what_failed(
    add, receiver, admin, work_until_done, monkeypatch
):
    monkeypatch.setattr(tasks, "PAUSE_AFTER", 1)
    pk = add()["id"]
    receiver.statuses += [500] * 5
    labelled(admin)

    work_until_done()
    assert (state(admin)["paused"], state(admin)["failed"]) == (True, 1)
    assert "status 500" in site(admin).get("/webhooks/").text
    api(admin).post(f"{WEBHOOKS}{pk}/actions/", {"action": "resume"})
    work_until_done()

    assert (len(receiver.received), state(admin)["paused"], state(admin)["failed"]) == (6, False, 0)


def test_nothing_is_sent_to_a_private_address(add, receiver, admin, work):
    pk = add("http://local.test/hook")["id"]
    site(admin).post(f"/webhooks/{pk}/ping/")

    work("io")

    assert receiver.dialled == []
    assert "private address" in state(admin)["last_error"]


def test_removing_a_webhook_drops_its_unsent_messages(add, receiver, admin, work):
    pk = add()["id"]
    labelled(admin)

    site(admin).post(f"/webhooks/{pk}/remove/")
    work("io")

    assert (receiver.received, api(admin).get(WEBHOOKS).json()["results"]) == ([], [])


def test_the_page_shows_the_secret_once_and_is_for_admins(admin, editor):
    form = {"url": "https://public.test/hook", "events": "check.labelled"}

    assert "whole address" in site(admin).post("/webhooks/", form | {"url": "public.test"}).text
    assert "whsec_" in site(admin).post("/webhooks/", form).text
    assert "whsec_" not in site(admin).get("/webhooks/").text
    assert site(editor).post("/webhooks/", form).status_code == 403
    assert api(editor).get(WEBHOOKS).status_code == 403
