import base64
from concurrent.futures import ThreadPoolExecutor

import requests
from django.utils import timezone

from factcheck.accounts import idempotency, services
from factcheck.accounts.models import Receipt
from factcheck.claims.models import Check
from tests.support.checks import picture, upload
from tests.support.people import api

CHECKS = "/api/v1/checks/"
KEY = {"Idempotency-Key": "post-1"}
CLAIM = {"claim": "The dam failed."}


def test_the_same_post_sent_twice_makes_one_check(submitter):
    first, second = (api(submitter).post(CHECKS, CLAIM, headers=KEY) for _ in range(2))

    assert (second.status_code, second.json(), second["Location"]) == (201, first.json(), first["Location"])
    assert second["Idempotent-Replayed"] == "true"
    assert Check.objects.count() == 1


def test_a_key_cannot_be_used_for_another_image(submitter):
    replies = [
        api(submitter).post(CHECKS, {"claim_image": upload(picture(seed))}, format="multipart", headers=KEY)
        for seed in (1, 1, 2)
    ]

    assert [reply.status_code for reply in replies] == [201, 201, 422]
    assert Check.objects.count() == 1


def test_keys_belong_to_their_sender_and_last_a_day(submitter, reviewer):
    for user in (submitter, reviewer):
        api(user).post(CHECKS, CLAIM, headers=KEY)
    Receipt.objects.update(created_at=timezone.now() - idempotency.LIFETIME)

    api(submitter).post(CHECKS, CLAIM, headers=KEY)

    assert Check.objects.count() == 3


def test_a_refused_request_leaves_its_key_free(submitter):
    assert [api(submitter).post(CHECKS, body, headers=KEY).status_code for body in ({}, CLAIM)] == [400, 201]


def test_a_kept_reply_does_not_give_its_token_away(submitter):
    client = api(submitter)
    first, second = (client.post("/api/v1/account/tokens/", {"name": "bot"}, headers=KEY) for _ in range(2))

    assert first.json() == second.json()
    assert first.json()["token"].encode() not in base64.urlsafe_b64decode(Receipt.objects.get().reply)


def test_simultaneous_retries_make_one_check(live_server, transactional_db, submitter):
    headers = KEY | {"Authorization": f"Token {services.create_token(submitter, 'test')}"}

    def send(_):
        return requests.post(live_server.url + CHECKS, json=CLAIM, headers=headers, timeout=60).status_code

    with ThreadPoolExecutor(8) as pool:
        statuses = set(pool.map(send, range(8)))

    assert statuses - {409} == {201}
    assert Check.objects.count() == 1
