"""The status page, metrics and logs."""

import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from factcheck import logs
from factcheck.claims.models import Worker
from tests.support.checks import make_check
from tests.support.people import api


def test_the_status_says_what_is_wrong_and_how_to_fix_it(admin, own_storage):
    make_check()
    Worker.objects.create(name="io@here:1", queue="io", state="ready")
    own_storage.touch()

    found = {each["part"]: each for each in api(admin).get("/api/v1/status/").json()["results"]}

    assert {part for part in found if found[part]["level"] == "fault"} == {"Storage", "Workers: models"}
    assert found["Workers: io"]["level"] == "ok"
    assert all(each["fix"] for each in found.values() if each["level"] != "ok")


def test_metrics_need_their_own_token(admin, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "made-up"
    assert api(admin).get("/metrics").status_code == 401
    api(admin).get(f"/api/v1/checks/{make_check().pk}/")

    text = client.get("/metrics", headers={"Authorization": "Bearer made-up"}).text

    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    assert [s.value for s in samples if s.name == "factcheck_waiting"] == [1, 0, 0]
    assert "/api/v1/checks/<int:check_id>/" in {sample.labels.get("route") for sample in samples}


@pytest.mark.parametrize("formatter", [logs.Json, logs.Plain])
def test_logs_hold_no_claim_search_or_secret(admin, work, fake_verifier, caplog, client, formatter):
    private = "".join(["confi", "dential"])  # A trace quotes the lines of this file.
    caplog.handler.setFormatter(formatter())
    caplog.set_level(logging.INFO, "factcheck.requests")
    make_check(private)
    fake_verifier.answer = lambda case: int(case.claim)

    work()
    api(admin).get("/api/v1/checks/", {"q": private})
    client.get(f"/join/{private}/")
    logging.getLogger("any").error(
        "/join/%s/ redis://:%s@host /?code=%s %s", *[private] * 3, KeyError(private)
    )

    assert "ValueError" in caplog.text and "in drain" in caplog.text
    assert private not in caplog.text
    if formatter is logs.Json:
        lines = list(map(json.loads, caplog.text.splitlines()))
        assert [line["status"] for line in lines if "route" in line and line["request"]] == [200, 404]
