"""From labels to a better model on the desk, and back again."""

import random
import threading

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from annotations import labelling, queue
from annotations.models import Placement
from annotations.training import queries, runs
from factcheck.claims import model_store, services
from factcheck.claims.jobs import predictions, switching
from factcheck.claims.models import Check, Job, ModelVersion, Prediction
from tests.learning import newsroom
from tests.learning.newsroom import answer, label, submit
from tests.support.checks import make_check
from tests.support.people import api, site


def train(editor, workers):
    job = api(editor).post("/api/v1/training/jobs/").data
    workers("train")
    job = api(editor).get(f"/api/v1/training/jobs/{job['id']}/").data
    assert job["status"] == "done", job
    return api(editor).get(f"/api/v1/models/{job['version_id']}/").data


def upkeep(workers):
    Job.objects.filter(kind=queries.UPKEEP, status="queued").update(due_at=timezone.now())
    workers()


@pytest.fixture
def candidate(editor, reviewer, workers):
    label(reviewer, workers, range(110))
    return train(editor, workers)


def test_a_promoted_model_answers_and_a_rollback_restores_the_earlier_answers(
    editor, candidate, workers, networks
):
    (contest,) = candidate["comparison"]["contests"]
    assert candidate["comparison"]["verdict"] == "better"
    assert (contest["after"], contest["broken"], contest["fixed"]) == (1, 0, len(candidate["flips"]))
    assert candidate["labels"] == Placement.objects.filter(split="train").count() == 110 - contest["rows"]
    assert candidate["curve"][0] == [0, contest["before"]]
    assert candidate["curve"][-1] == [candidate["labels"], 1]
    page = site(editor).get(f"/models/{candidate['id']}/").text
    assert "Clearly better" in page and "Now right" in page and "Learning curve" in page
    waiting = submit(500, "support")
    workers()
    earlier, threads = answer(waiting), workers.verifier().models.pool
    assert earlier[0] == "Insufficient_Text"
    networks.clear()

    site(editor).post(f"/models/{candidate['id']}/promote/")
    workers()

    assert answer(waiting)[0] == "Support_Text"
    assert networks == []
    assert workers.verifier().models.pool is threads
    assert Prediction.objects.count() == 110 + 2
    from_features = answer(waiting)
    services.requeue(Check.objects.filter(pk=waiting.pk), 0)
    workers()
    assert networks and answer(waiting) == from_features

    for _ in range(2):
        site(editor).post(f"/models/{candidate['id']}/rollback/")
    later = submit(500, "support")
    workers()

    assert answer(waiting) == answer(later) == earlier
    assert "The shipped model" in site(editor).get("/models/").text


def test_the_desk_trains_by_itself_and_promotes_a_clear_win_until_someone_rolls_back(
    editor, reviewer, workers
):
    client = api(editor)
    client.patch("/api/v1/training/", {"auto_promote": True})
    label(reviewer, workers, range(10))
    upkeep(workers)
    assert client.get("/api/v1/training/").data["more_to_compare"] == 90
    assert "about 19 more" in str(client.post("/api/v1/training/jobs/").data)
    assert not ModelVersion.objects.exists()

    label(reviewer, workers, range(10, 110))
    upkeep(workers)
    upkeep(workers)

    assert client.get("/api/v1/training/").data["active_id"] == ModelVersion.objects.get().pk
    status = client.post("/api/v1/models/rollback/").data
    assert (status["active_id"], status["auto_promote"]) == (None, False)


def test_a_model_trained_on_shuffled_labels_is_not_promoted(editor, reviewer, workers):
    api(editor).patch("/api/v1/training/", {"auto_promote": True})
    label(reviewer, workers, range(120), random.Random(0).sample(list(newsroom.LABELS.values()) * 40, 120))

    upkeep(workers)

    assert ModelVersion.objects.get().comparison["verdict"] in ("unclear", "worse")
    assert model_store.active() is None


def test_with_few_labels_it_says_how_many_more_are_needed(editor, reviewer, workers):
    label(reviewer, workers, range(40))

    version = train(editor, workers)

    assert (version["comparison"]["verdict"], version["comparison"]["more_labels"]) == ("too_few", 60)
    assert "about 60 more labels" in site(editor).get("/models/").text


def test_a_run_that_gives_an_earlier_model_again_says_so(editor, candidate, workers):
    assert "no new version" not in site(editor).get("/models/").text

    assert train(editor, workers)["id"] == candidate["id"]

    assert "no new version" in site(editor).get("/models/").text


def test_a_question_with_too_few_checks_shows_no_interval(editor, candidate):
    version = ModelVersion.objects.get()
    (labels,) = version.comparison["contests"]
    version.comparison["contests"].append(labels | {"question": "caption", "rows": 2})
    version.save()

    page = site(editor).get("/models/").text

    assert page.count(">between ") == page.count("too few to count") == 1


def test_blind_reviews_alone_judge_once_there_are_enough(editor, reviewer, workers, settings, monkeypatch):
    settings.BLIND_SHARE = 0.1
    monkeypatch.setattr("annotations.training.proving.ENOUGH_ALONE", 5)
    blind = label(reviewer, workers, range(30), blind_draw=0)
    label(reviewer, workers, range(30, 60))

    comparison = train(editor, workers)["comparison"]

    held_out = Placement.objects.filter(for_check__in=blind, split__in=queries.HELD_OUT).count()
    assert (comparison["basis"], comparison["contests"][0]["rows"]) == ("blind", held_out)


def test_features_of_other_networks_are_made_again_and_never_used(editor, reviewer, workers):
    label(reviewer, workers, range(35))
    Prediction.objects.update(feature_version="standard-older")

    job = api(editor).post("/api/v1/training/jobs/").data
    workers("train")

    assert "reading 35 more again" in Job.objects.get(pk=job["id"]).error
    workers("models")
    assert train(editor, workers)["labels"] >= 20


@pytest.mark.parametrize("mishap", ["crash", "cancel"])
def test_a_run_that_does_not_finish_leaves_the_active_model_alone(
    editor, reviewer, workers, monkeypatch, mishap
):
    api(editor).patch("/api/v1/training/", {"auto_promote": True, "auto_train": False})
    label(reviewer, workers, range(110))
    job = api(editor).post("/api/v1/training/jobs/").data

    def interrupt(*_):
        if mishap == "crash":
            raise MemoryError
        site(editor).post(f"/models/jobs/{job['id']}/cancel/")

    monkeypatch.setattr(runs, "_note_doubts", interrupt)
    workers("train")

    assert Job.objects.get(pk=job["id"]).status == {"crash": "queued", "cancel": "failed"}[mishap]
    assert model_store.active() is None


def test_uploads_are_answered_while_the_next_model_loads(editor, candidate, workers, monkeypatch):
    load, may_finish = predictions.load_verifier, threading.Event()
    monkeypatch.setattr(predictions, "load_verifier", lambda *args: may_finish.wait(30) and load(*args))
    monkeypatch.setattr(switching, "PATIENCE_SECONDS", 0)
    api(editor).post(f"/api/v1/models/{candidate['id']}/promote/")
    workers()
    check = submit(500, "support")
    workers()
    assert answer(check)[0] == "Insufficient_Text"

    may_finish.set()
    while workers.verifier().head == newsroom.plain_head():
        workers("models")
    workers()

    assert answer(check)[0] == "Support_Text"


def test_a_lost_file_leaves_the_earlier_model_answering(editor, candidate, workers, settings, tmp_path):
    settings.HOME = tmp_path  # Another host, with no copy.
    default_storage.delete(model_store.storage_name(ModelVersion.objects.get().files["head.json"]))
    api(editor).post(f"/api/v1/models/{candidate['id']}/promote/")
    check = submit(500, "support")

    workers("models")

    assert answer(check)[0] == "Insufficient_Text"
    assert "the storage has lost its head.json" in site(editor).get("/models/").text


def test_scoring_again_reads_long_claims_afresh_after_uploads_and_spares_what_is_on_screen(
    editor, reviewer, candidate, workers, networks
):
    on_screen = submit(400, "support")
    queue.lease(reviewer, {})
    first, second = newsroom.row(401, "support"), newsroom.row(402, "support")
    long = make_check(f"{first['claim']} {second['claim']}", f"{first['evidence']} {second['evidence']}")
    workers()
    api(editor).post(f"/api/v1/models/{candidate['id']}/promote/")
    workers("io")
    submit(403)
    networks.clear()

    workers()

    assert "403 days" in networks[0] and "401 days" in networks[-1]
    assert (answer(long)[0], answer(on_screen)[0]) == ("Support_Text", "Insufficient_Text")
    assert queries.waiting("io", queries.RESCORE).get().due_at > timezone.now()


def test_second_look_lists_wrong_labels_until_they_are_kept_or_changed(
    editor, reviewer, colleague, workers, settings
):
    settings.SECOND_OPINION_SHARE = 0.1
    label(reviewer, workers, range(60))
    kept, changed = label(reviewer, workers, [62, 65], ["Support_Text"] * 2)
    (hidden,) = label(reviewer, workers, [68], ["Support_Text"], second_draw=0)
    train(editor, workers)

    def listed(user):
        return {doubt["check_id"] for doubt in api(user).get("/api/v1/second-look/").data["results"]}

    assert listed(reviewer) >= {kept.pk, changed.pk, hidden.pk}
    assert len(listed(reviewer)) < 10
    assert hidden.pk not in listed(colleague)
    assert "for 62 days" in site(colleague).get("/second-look/").text
    site(colleague).post(f"/second-look/{kept.pk}/keep/")
    labelling.annotate(reviewer, changed.pk, labelling.Answer(label="Refute"))
    assert not listed(reviewer) & {kept.pk, changed.pk}
    train(editor, workers)
    assert not listed(reviewer) & {kept.pk, changed.pk}


def test_a_flip_is_withheld_from_someone_who_could_still_give_the_second_opinion(
    editor, reviewer, workers, settings
):
    settings.SECOND_OPINION_SHARE = 0.1
    label(reviewer, workers, range(110), second_draw=0)

    version = train(editor, workers)

    assert version["comparison"]["contests"][0]["fixed"] and version["flips"] == []
    assert "city council" not in site(editor).get(f"/models/{version['id']}/").text


def test_the_queue_leads_with_varied_checks_and_leaves_the_blind_sample_alone(reviewer, workers, settings):
    settings.BLIND_SHARE = 0.1
    alike = [submit(number, "support") for number in range(20)]
    others = [submit(number, "refute") for number in range(20, 30)]
    blind = submit(30, "support", blind_draw=0)
    workers("models")
    assert set(queue.lease(reviewer, {}, count=6)) <= {check.pk for check in alike}
    queue.release(reviewer, [check.pk for check in alike])

    upkeep(workers)

    assert set(queue.lease(reviewer, {}, count=6)) & {check.pk for check in others}
    blind.refresh_from_db()
    assert blind.review_rank == blind.confidence


def test_only_editors_manage_models(reviewer, submitter):
    for path in (
        "train",
        "upload",
        "policy",
        "1/promote",
        "1/rollback",
        "1/compare",
        "1/remove",
        "jobs/1/cancel",
    ):
        assert site(reviewer).post(f"/models/{path}/").status_code == 403
    for path in ("models", "models/1", "models/1/file", "training", "training/jobs/1"):
        assert api(reviewer).get(f"/api/v1/{path}/").status_code == 403
    assert site(submitter).get("/second-look/").status_code == 403
