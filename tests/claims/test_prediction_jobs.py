from datetime import timedelta

from django.utils import timezone

from factcheck.claims.jobs import leases, predictions
from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Check, Prediction, Priority, Queue
from tests.support.checks import PASSAGE, make_check, picture, result
from tests.support.people import api, site
from verifier.types import Failure, ModelsUnavailable


def let_time_pass():
    Check.objects.filter(due_at__isnull=False).update(due_at=timezone.now() - timedelta(seconds=1))


def statuses():
    return list(Check.objects.order_by("pk").values_list("status", flat=True))


def test_a_prediction_is_recorded_and_shown_as_a_suggestion(submitter, work):
    check = make_check(by=submitter)

    work()

    prediction = api(submitter).get(f"/api/v1/checks/{check.pk}/").json()["prediction"]
    assert (prediction["label"], prediction["model_version"]) == ("Refute", "fake-1")
    assert (prediction["passage"], prediction["features"]) == (PASSAGE, {"overlap": 0.5})
    assert prediction["probabilities"]["Refute"] == 0.8
    page = site(submitter).get(check.get_absolute_url()).text
    assert "This evidence contradicts the claim" in page
    assert f'<mark class="deciding">{PASSAGE}</mark>' in page
    assert "Unsure" not in site(submitter).get("/checks/").text
    assert Check.objects.get().final_label == ""


def test_an_unsure_prediction_says_so_first(submitter, work, fake_verifier):
    check = make_check(by=submitter)
    fake_verifier.answer = lambda case: result(case, confidence=0.3, unsure=True)

    work()

    assert "<h2>Unsure." in site(submitter).get(check.get_absolute_url()).text
    assert "Unsure:" in site(submitter).get("/checks/").text


def test_an_upload_goes_ahead_of_bulk_work_and_waits_for_no_batch_mates(work, fake_verifier):
    for number in range(3):
        make_check(f"bulk {number}", priority=Priority.BULK)
    make_check("upload")

    work()

    assert fake_verifier.batches == [["upload"], ["bulk 0", "bulk 1", "bulk 2"]]


def test_a_check_that_raises_fails_alone_and_can_be_retried(reviewer, work, fake_verifier):
    checks = [make_check(text) for text in ("good", "poison", "fine")]
    fake_verifier.answer = lambda case: 1 / 0 if case.claim == "poison" else result(case)

    for _ in range(leases.MAX_ATTEMPTS):
        work()
        let_time_pass()

    assert statuses() == ["done", "failed", "done"]
    assert "ZeroDivisionError" in site(reviewer).get(checks[1].get_absolute_url()).text
    fake_verifier.answer = result
    site(reviewer).post(f"/checks/{checks[1].pk}/actions/", {"action": "rerun"})
    work()
    assert statuses() == ["done"] * 3
    assert Prediction.objects.count() == 3


def test_a_case_that_can_never_be_answered_fails_at_once_with_its_reason(work, fake_verifier):
    make_check("bad"), make_check("good")
    fake_verifier.answer = lambda case: Failure("Unreadable.") if case.claim == "bad" else result(case)

    work()

    assert list(Check.objects.order_by("pk").values_list("status", "error")) == [
        ("failed", "Unreadable."),
        ("done", ""),
    ]


def test_a_check_that_kills_every_worker_ends_up_failed(db):
    make_check()

    for _ in range(leases.MAX_ATTEMPTS):
        assert leases.take(Check.objects.all(), 8)
        let_time_pass()

    assert leases.take(Check.objects.all(), 8) is None
    assert Check.objects.get().error == leases.CRASHED


def test_a_stalled_worker_writes_nothing(work):
    check = make_check()
    stalled = leases.take(Check.objects.all(), 8)
    let_time_pass()
    work()

    predictions.record(stalled, {check: result(predictions.case_of(check), confidence=0.1)})

    assert Prediction.objects.get().confidence == 0.8


def test_checks_wait_and_the_page_says_why_when_a_download_fails(submitter, fake_verifier):
    def refuse(progress):
        raise ModelsUnavailable("The text model could not be downloaded.")

    check, worker = make_check(by=submitter), QueueWorker(Queue.MODELS)
    fake_verifier.prepare = refuse

    worker.drain()
    worker.heartbeat.beat()

    assert list(Check.objects.values_list("status", "attempts")) == [("queued", 0)]
    for path in ("/new/", check.get_absolute_url()):
        assert "The text model could not be downloaded." in site(submitter).get(path).text


def test_pages_show_the_progress_of_a_download(submitter, fake_verifier):
    worker = QueueWorker(Queue.MODELS)
    fake_verifier.prepare = lambda progress: (
        progress("Downloading the text model", 0.4),
        worker.heartbeat.beat(),
    )

    worker.drain()

    assert "Downloading the text model: 40%" in site(submitter).get("/new/").text


def test_only_the_checks_that_need_a_missing_model_wait_for_it(work, fake_verifier):
    def answer(case):
        if case.claim == "hola":
            raise ModelsUnavailable("The multilingual model could not be downloaded.")
        return result(case)

    make_check("hola"), make_check("hello")
    fake_verifier.answer = answer

    for _ in range(leases.MAX_ATTEMPTS + 2):
        work()
        let_time_pass()

    assert statuses() == ["queued", "done"]


def test_correcting_the_image_text_runs_the_check_again_and_keeps_both_predictions(
    submitter, work, fake_verifier
):
    check, client = make_check("", by=submitter, claim_image=picture()), api(submitter)
    fake_verifier.answer = lambda case: result(case, claim_ocr=case.claim_ocr or "brldge closed")
    work()
    assert client.get("/api/v1/checks/?q=brldge").json()["results"]

    site(submitter).post(f"/checks/{check.pk}/image-text/", {"claim_ocr": "viaduct closed"})
    work()

    assert [p.signals["claim_ocr"] for p in check.predictions.order_by("pk")] == [
        "brldge closed",
        "viaduct closed",
    ]
    assert client.get("/api/v1/checks/?q=viaduct").json()["results"]
    assert not client.get("/api/v1/checks/?q=brldge").json()["results"]
