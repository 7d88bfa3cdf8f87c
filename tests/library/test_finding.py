import pytest

from annotations.exports.options import Options
from annotations.exports.selection import selected
from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Check, Priority, Queue
from factcheck.library.models import Encoded, Entry, PictureVector
from tests.library.helpers import DENIAL, POST, claim_of, fact_check, photo, shelved
from tests.support.checks import make_check, picture, result
from tests.support.people import api, site
from verifier.catalog import Checkpoint, Job
from verifier.labels import Label
from verifier.types import ModelsUnavailable

REPORT = "The harbour bridge collapsed into the river on Monday, police said."


def test_a_good_hit_becomes_a_further_check_and_the_first_keeps_its_id(settle, reviewer):
    evidence = shelved(REPORT)
    shelved("Fruit prices doubled at the Saturday market.")
    posted = api(reviewer).post("/api/v1/checks/", {"claim": POST}).json()

    settle()

    own, found = api(reviewer).get(f"/api/v1/claims/{posted['claim_id']}/").json()["checks"]
    assert (own["id"], own["status"], own["evidence"]) == (posted["id"], "done", "")
    assert (found["pairing"], found["status"], found["evidence"]) == ("found", "done", REPORT)
    assert Check.objects.get(pk=found["id"]).evidence_id == evidence
    assert selected(Options(format="jsonl", all=True)).filter(pairing="found").exists()


def test_a_weak_hit_is_offered_until_someone_chooses_it(settle, reviewer):
    evidence = shelved("The harbour bridge got new paint last spring.")
    check = make_check(POST, "", by=reviewer)
    settle()
    assert [offer["evidence_id"] for offer in claim_of(reviewer, check)["offers"]] == [evidence]

    for _ in range(2):
        site(reviewer).post(f"/claims/{check.claim_id}/", {"evidence_id": evidence})

    claim = claim_of(reviewer, check)
    assert [each["pairing"] for each in claim["checks"]] == ["submitted", "chosen"]
    assert claim["offers"] == []


def test_the_page_says_when_nothing_fits_and_later_evidence_is_still_found(settle, reviewer):
    check = make_check(POST, "", by=reviewer)
    settle()
    assert "Nothing in the library fits" in site(reviewer).get(f"/claims/{check.claim_id}/").text

    shelved(REPORT)
    settle()

    assert check.claim.checks.filter(pairing="found").count() == 1


def test_the_deciding_passage_is_found_deep_in_a_long_document(settle, reviewer):
    filler = "\n\n".join(
        f"Item {n} of the minutes concerns allotment rents and parking permits." for n in range(60)
    )
    shelved(f"{filler}\n\n{REPORT}")
    check = make_check(POST, "")

    settle()

    assert check.claim.checks.count() == 2


def test_a_claim_with_its_own_evidence_gets_offers_but_no_further_checks(settle, reviewer):
    shelved(REPORT)
    check = make_check(POST, "Ferries run as usual.")
    settle()
    claim = claim_of(reviewer, check)
    assert (len(claim["checks"]), len(claim["offers"])) == (1, 1)


@pytest.mark.parametrize(
    ("rating", "expected"),
    [("False", "Refute"), ("FALSO: é de 2015", "Refute"), ("True", "Support_Text")]
    + [(rating, "Insufficient_Text") for rating in ("", "Half true", "True, but misleading", "Cuatro gatos")],
)
def test_a_fact_check_is_support_only_if_it_rates_the_claim_true(
    settle, fake_verifier, reviewer, rating, expected
):
    fake_verifier.answer = lambda case: result(case, Label.SUPPORT_TEXT, 0.9)
    fact_check(POST, rating)
    check = make_check(POST, "")

    settle()

    prediction = claim_of(reviewer, check)["checks"][1]["prediction"]
    assert prediction["label"] == expected
    assert (prediction["probabilities"]["Support_Text"] > 0) == (rating == "True")
    assert sum(prediction["probabilities"].values()) == pytest.approx(1)
    assert rating in site(reviewer).get(f"/claims/{check.claim_id}/").text


def test_the_same_photo_with_a_conflicting_caption_is_shown_on_both_claims(settle, reviewer):
    first = make_check(POST, "", claim_image=photo())
    settle()
    second = make_check(DENIAL, "", claim_image=photo(crop=0.04))
    settle()

    for check, other in ((first, second), (second, first)):
        claim = claim_of(reviewer, check)
        assert [(each["claim_id"], each["passage"]) for each in claim["conflicts"]] == [
            (other.claim_id, other.claim.text)
        ]
        assert claim["count"] == 1


def test_a_blind_check_gives_nothing_away_on_the_claims_pages(settle, settings, reviewer, editor):
    shelved(DENIAL, image=photo())
    check = make_check(POST, "", by=reviewer, claim_image=photo())
    settle()
    settings.BLIND_SHARE = 0.5
    check.claim.checks.update(blind_draw=0)

    assert claim_of(reviewer, check)["conflicts"]
    claim = claim_of(editor, check)
    assert (claim["conflicts"], claim["sightings"], claim["draft_rationale"]) == ([], [], "")
    assert [each["prediction"] for each in claim["checks"]] == [None, None]
    for path in ("", "report/", "verdict/"):
        page = site(editor).get(f"/claims/{check.claim_id}/{path}").text
        assert "Blind review" in page
        assert not any(sign in page for sign in ("Contradicts", "Same photo", "% likely", "blockquote"))


def test_a_submitter_sees_nothing_of_other_peoples(settle, submitter, reviewer):
    theirs = make_check(POST, REPORT, by=reviewer, claim_image=photo())
    make_check(DENIAL, "", by=reviewer, claim_image=photo())
    settle()
    mine = make_check(POST, "", by=submitter, claim_image=photo())
    settle()

    claim = claim_of(submitter, mine)
    assert len(claim["checks"]) == 1
    assert not any(claim[name] for name in ("offers", "sightings", "conflicts", "repeats", "count", "owner"))
    assert [line["id"] for line in api(submitter).get("/api/v1/claims/").json()["results"]] == [mine.claim_id]
    assert (
        "2 times" not in site(submitter).get("/").text + site(submitter).get(f"/claims/{mine.claim_id}/").text
    )
    assert api(submitter).get(f"/api/v1/claims/{theirs.claim_id}/").status_code == 404
    assert api(submitter).get("/api/v1/library/").status_code == 403
    taking = api(submitter).post(
        f"/api/v1/claims/{mine.claim_id}/checks/", {"evidence_id": theirs.evidence_id}
    )
    assert taking.status_code == 404
    assert claim_of(reviewer, mine)["offers"]


def test_private_evidence_reaches_no_dataset_through_another_claim(settle, reviewer):
    private = (
        api(reviewer).post("/api/v1/checks/", {"claim": "A tip", "evidence": REPORT, "private": True}).json()
    )
    check = make_check(POST, "", by=reviewer)
    settle()
    assert check.claim.checks.count() == 1

    evidence_id = Check.objects.get(pk=private["id"]).evidence_id
    assert (
        api(reviewer)
        .post(f"/api/v1/claims/{check.claim_id}/checks/", {"evidence_id": evidence_id})
        .status_code
        == 201
    )

    assert not selected(Options(format="jsonl", all=True)).exists()


def test_withdrawn_evidence_is_not_found_until_it_is_let_back(settle, editor):
    evidence = shelved(REPORT)
    api(editor).patch(f"/api/v1/library/{evidence}/", {"withdrawn": True})
    check = make_check(POST, "")
    settle()
    assert check.claim.checks.count() == 1

    api(editor).patch(f"/api/v1/library/{evidence}/", {"withdrawn": False})
    settle()
    api(editor).post(f"/api/v1/claims/{check.claim_id}/search/")
    settle()

    assert check.claim.checks.count() == 2


def test_a_backlog_is_predicted_before_any_of_it_is_indexed(settle, fake_verifier):
    for number in range(20):
        make_check(f"Claim {number}", f"Evidence {number}", priority=Priority.BULK)
    indexed = []
    fake_verifier.answer = lambda case: indexed.append(Encoded.objects.count()) or result(case)

    settle()

    assert set(indexed) == {0}
    assert Encoded.objects.count() == 40


def test_a_waiting_person_gets_the_whole_library_ahead_of_a_backlog(settle, fake_verifier):
    shelved(REPORT)
    make_check("Fruit prices doubled", "Evidence", priority=Priority.BULK)
    make_check(POST, "")

    settle()

    assert fake_verifier.batches == [[POST], [POST], ["Fruit prices doubled"]]


def test_a_picture_that_the_prediction_encoded_is_not_encoded_again(work, fake_verifier):
    fake_verifier.known_picture_vector = lambda key: fake_verifier.models.sentence()("a vector")
    make_check(claim_image=picture(1), evidence_image=picture(2))
    work()
    fake_verifier.picture_vector = None

    work(search=True)

    assert PictureVector.objects.count() == 2
    assert set(Entry.objects.values_list("status", flat=True)) == {"done"}


def test_each_worker_finds_what_another_indexed(fake_verifier, db):
    first, second = QueueWorker(Queue.MODELS), QueueWorker(Queue.MODELS)
    make_check("Fruit prices doubled", "")
    second.drain()
    shelved(REPORT)
    first.drain()

    check = make_check(POST, "")
    second.drain()

    assert check.claim.checks.count() == 2


def test_the_index_is_rebuilt_when_its_model_changes(settle, fake_verifier):
    shelved(REPORT)
    settle()
    before = Encoded.objects.get().version
    fake_verifier.models.checkpoints[Job.SENTENCE] = Checkpoint("another/model")
    check = make_check(POST, "")

    settle()

    assert before not in Encoded.objects.values_list("version", flat=True)
    assert check.claim.checks.count() == 2


def test_predictions_go_on_while_a_search_model_is_missing(settle, fake_verifier, reviewer):
    def unavailable(multilingual=False):
        raise ModelsUnavailable("Could not download the sentence model.")

    fake_verifier.models.sentence = unavailable
    check = make_check(POST, "")

    settle()

    assert claim_of(reviewer, check)["checks"][0]["status"] == "done"
    assert "Could not download the sentence model." in site(reviewer).get(f"/claims/{check.claim_id}/").text


@pytest.mark.parametrize(
    ("texts", "sightings"),
    [
        (("", ""), 1),
        (
            (
                "Harbour bridge collapsed Monday night killing nobody council engineers report",
                "Fruit prices doubled Saturday market stallholders blame weather imports diesel",
            ),
            0,
        ),
    ],
)
def test_a_like_picture_is_no_sighting_between_screenshots_of_other_words(
    settle, fake_verifier, texts, sightings
):
    fake_verifier.picture_vector = lambda _: fake_verifier.models.sentence()("one look")
    for seed, text in enumerate(texts):
        fake_verifier.answer = lambda case, text=text: result(case, claim_ocr=text)
        check = make_check("", "", claim_image=picture(seed))
        settle()

    assert check.claim.entry.matches.count() == sightings
