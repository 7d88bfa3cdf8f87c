import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests
from django.db import connection, transaction

from annotations.models import Annotation
from factcheck.accounts.services import create_token
from factcheck.claims.models import Check, Prediction
from tests.support.checks import make_check
from tests.support.review import answer

CHECKS = 120


@pytest.mark.django_db(transaction=True)
def test_eight_reviewers_and_a_worker_lose_nothing_and_never_share_a_check(
    live_server, person, work, settings
):
    settings.BLIND_SHARE = settings.SECOND_OPINION_SHARE = 0.1
    checks = [make_check(f"Claim {n}", blind_draw=n % 7 / 7, second_draw=n % 5 / 5) for n in range(CHECKS)]
    tokens = [create_token(person(f"reviewer{number}"), "test") for number in range(8)]

    def review(token):
        client, served = requests.Session(), []
        client.headers["Authorization"] = f"Token {token}"
        while (reply := client.post(f"{live_server.url}/api/v1/review/next/")).status_code != 204:
            assert reply.status_code == 200
            served.append(reply.json()["id"])
            saved = client.post(
                f"{live_server.url}/api/v1/checks/{served[-1]}/annotations/", json={"label": "Refute"}
            )
            assert saved.status_code == 201
        return served

    with ThreadPoolExecutor(9) as pool:
        worker = pool.submit(lambda: (work(), connection.close()))
        served = Counter(pk for ids in pool.map(review, tokens) for pk in ids)
        worker.result()
    served.update(pk for token in tokens for pk in review(token))

    assert served == {check.pk: 2 if check.in_second_sample else 1 for check in checks}
    assert Annotation.objects.count() == served.total()
    assert Check.objects.filter(final_label="Refute").count() == CHECKS
    work()
    assert Prediction.objects.count() == CHECKS


@pytest.mark.django_db(transaction=True)
def test_a_label_gets_in_between_the_batches_of_a_long_job(reviewer):
    check, begun, labelled = make_check(), threading.Event(), threading.Event()

    def long_job():
        with closing(connection):
            for _ in range(40):
                with transaction.atomic():
                    begun.set()
                    if labelled.wait(0.25):
                        return "let it in"

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(long_job)
        begun.wait()
        answer(reviewer, check)
        labelled.set()

    assert job.result() == "let it in"
