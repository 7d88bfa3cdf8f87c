import json
from datetime import timedelta

import pytest
from django.utils import timezone

from factcheck.claims.models import Check, Claim, Priority, Worker
from factcheck.demo import drawings
from factcheck.library import entries
from factcheck.library.models import Entry, Story
from tests.library.helpers import DENIAL, POST, claim_of, fact_check, photo, with_exif
from tests.support.checks import PASSAGE, make_check, result, upload
from tests.support.people import api, site

VERDICT = {"verdict": "false", "rationale": "The bridge stands."}


def inbox(user, **query):
    return [(line["id"], line["count"]) for line in api(user).get("/api/v1/claims/", query).json()["results"]]


def close(editor, check, **fields):
    assert api(editor).post(f"/api/v1/claims/{check.claim_id}/verdict/", VERDICT | fields).status_code == 200


def test_repeats_are_counted_and_rise_in_the_inbox_and_the_queue(settle, reviewer):
    first, second = make_check(POST), make_check(f"BREAKING: {POST.upper()}!! Please share")
    single = make_check("Fruit prices doubled")

    settle()

    assert inbox(reviewer) == [(first.claim_id, 2), (single.claim_id, 1)]
    ranks = dict(Check.objects.values_list("pk", "review_rank"))
    assert ranks[first.pk] == ranks[second.pk] < ranks[single.pk]


def test_one_post_today_outranks_two_from_last_week(settle, reviewer, monkeypatch):
    week_ago = timezone.now() - timedelta(days=7)
    with monkeypatch.context() as patch:
        patch.setattr(Claim._meta.get_field("created_at"), "_get_default", lambda: week_ago)
        old, _ = make_check(POST), make_check(POST)
    new = make_check("Fruit prices doubled")
    settle()
    assert inbox(reviewer) == [(new.claim_id, 1), (old.claim_id, 2)]


@pytest.mark.parametrize(
    ("first", "second"),
    [(POST, DENIAL), (f"{POST}, killing 12 people", f"{POST}, killing 120 people")],
)
def test_a_denial_or_another_number_is_not_a_repeat(settle, reviewer, first, second):
    earlier, later = make_check(first, ""), make_check(second, "")
    settle()
    claim = claim_of(reviewer, later)
    assert (claim["count"], [each["claim_id"] for each in claim["sightings"]]) == (1, [earlier.claim_id])


def test_one_caption_under_two_photos_makes_two_claims(settle, reviewer):
    for image in (photo(), photo(drawings.wind_farm), photo(crop=0.04)):
        make_check(POST, "", claim_image=image)
    settle()
    assert [count for _, count in inbox(reviewer)] == [2, 1]


def test_a_repeat_shares_the_verdict_and_its_reply_but_never_a_label(settle, editor, submitter):
    first = make_check(POST)
    settle()
    api(editor).post(f"/api/v1/checks/{first.pk}/annotations/", {"label": "Refute"})
    close(editor, first, url="https://news.example/bridge")

    repeat = make_check(f"{POST}!", by=submitter)
    settle()

    claim = claim_of(submitter, repeat)
    assert (claim["status"], claim["verdict"]["verdict"], claim["checks"][0]["final_label"]) == (
        "closed",
        "false",
        None,
    )
    assert all(part in claim["reply"] for part in (f"{POST}!", "False", "The bridge stands.", "news.example"))
    assert inbox(editor) == []


def test_a_split_claim_loses_the_verdict_and_is_never_grouped_again(settle, editor):
    first, second = make_check(POST), make_check(POST)
    settle()
    close(editor, first)

    site(editor).post(f"/claims/{second.claim_id}/split/")
    settle()

    assert [(c["count"], c["status"]) for c in (claim_of(editor, first), claim_of(editor, second))] == [
        (1, "closed"),
        (1, "new"),
    ]
    assert list(Check.objects.values_list("review_rank", flat=True)) == pytest.approx([0.8, 0.8])
    joined = api(editor).post(f"/api/v1/claims/{second.claim_id}/join/", {"repeats": first.claim_id}).json()
    assert (joined["count"], joined["status"]) == (2, "closed")


def test_correcting_the_text_in_an_image_parts_it_from_its_repeats(settle, fake_verifier, reviewer):
    fake_verifier.answer = lambda case: result(case, claim_ocr=case.claim_ocr or POST * (not case.claim))
    make_check(POST, "")
    screenshot = make_check("", "", claim_image=photo())
    settle()
    assert claim_of(reviewer, screenshot)["count"] == 2

    api(reviewer).patch(f"/api/v1/checks/{screenshot.pk}/", {"claim_ocr": DENIAL})
    settle()

    assert claim_of(reviewer, screenshot)["count"] == 1


def test_forgetting_the_first_claim_leaves_its_repeats_their_verdict(settle, editor):
    first, second = make_check(POST, ""), make_check(POST, "")
    settle()
    lead = Story.objects.get().lead
    close(editor, first)

    entries.forget(lead)
    first.delete()
    lead.delete()
    settle()
    third = make_check(POST, "")
    settle()

    claim = claim_of(editor, third)
    assert (claim["repeats"], claim["verdict"]["verdict"]) == ([second.claim_id], "false")
    assert Entry.objects.count() == 2


def test_owners_and_statuses_sort_the_trays(reviewer, colleague, editor, submitter):
    check = make_check(by=submitter)
    url = f"/api/v1/claims/{check.claim_id}/"

    assert api(submitter).patch(url, {"status": "not_checkable"}).status_code == 403
    site(reviewer).post(f"/claims/{check.claim_id}/triage/", {"owner": "reviewer", "status": "new"})
    assert claim_of(reviewer, check)["status"] == "checking"
    assert (len(inbox(reviewer, show="mine")), inbox(colleague, show="mine")) == (1, [])
    assert api(colleague).patch(url, {"owner": "colleague"}).status_code == 403
    assert api(editor).patch(url, {"owner": "submitter"}).status_code == 400
    assert api(editor).patch(url, {"status": "closed"}).status_code == 400
    assert api(colleague).patch(url, {"status": "not_checkable"}).json()["owner"] == "reviewer"
    assert (inbox(editor), len(inbox(editor, show="not_checkable"))) == ([], 1)


def test_archiving_a_claims_checks_takes_it_out_of_the_open_tray(editor):
    check = make_check(archived=True)
    assert (inbox(editor), inbox(editor, show="all")) == ([], [(check.claim_id, 1)])


def test_only_editors_close_reopen_and_download(reviewer, editor):
    check = make_check()
    url = f"/api/v1/claims/{check.claim_id}/"
    assert api(reviewer).post(f"{url}verdict/", VERDICT).status_code == 403
    assert api(editor).get(f"{url}claimreview/").status_code == 404
    close(editor, check)

    assert api(reviewer).get(f"{url}claimreview/").status_code == 403
    assert api(reviewer).patch(url, {"status": "new"}).status_code == 403
    assert site(editor).get(f"/claims/{check.claim_id}/report/").status_code == 200
    assert api(editor).patch(url, {"status": "new"}).json()["verdict"] is None


def test_the_rationale_starts_from_the_passages_and_a_refusal_keeps_what_was_typed(settle, editor):
    fact_check(POST, "False", publisher="Averly Checks")
    check = make_check(POST, "")
    api(editor).post(f"/api/v1/claims/{check.claim_id}/checks/", {"evidence": PASSAGE})
    settle()
    url = f"/claims/{check.claim_id}/verdict/"
    draft = site(editor).get(url).context["fields"]["rationale"]
    assert f"“{PASSAGE}”" in draft

    page = site(editor).post(url, VERDICT | {"url": "javascript:alert(1)"}).text

    assert "Give a whole address" in page
    assert "The bridge stands." in page


def test_the_wording_drops_the_line_breaks_of_a_screenshot(editor):
    check = make_check("", "", claim_image=photo())
    Claim.objects.update(ocr="The bridge has\ncollapsed")

    page = site(editor).get(f"/claims/{check.claim_id}/verdict/")

    assert page.context["fields"]["wording"] == "The bridge has collapsed"


@pytest.mark.parametrize("rating", ["", "False"])
def test_a_claim_says_when_its_fact_check_has_no_rating(settle, editor, rating):
    fact_check(POST, rating)
    check = make_check(POST, "")
    settle()

    page = site(editor).get(f"/claims/{check.claim_id}/").text

    assert "found by the desk" in page
    assert ("came without its rating" in page) == (not rating)


def test_the_downloaded_claimreview_is_complete_and_can_be_imported(editor, settle, settings):
    settings.PUBLISHER = "Averly Checks"
    check = make_check(POST)
    close(editor, check, verdict="mostly_false", url="https://news.example/bridge")

    download = site(editor).get(f"/claims/{check.claim_id}/claimreview.json")

    review = json.loads(download.content)
    assert (review["@type"], review["claimReviewed"]) == ("ClaimReview", POST)
    assert review["reviewRating"].items() >= {"ratingValue": 2, "worstRating": 1, "bestRating": 5}.items()
    site(editor).post("/library/sources/", {"file": upload(download.content, "review.json")})
    settle()
    item = api(editor).get("/api/v1/library/", {"q": "averly"}).json()["results"][0]
    assert (item["rating"], item["url"]) == ("Mostly false", "https://news.example/bridge")


def test_a_photo_tells_its_date_and_camera(reviewer):
    check = make_check(claim_image=with_exif({271: "Canon", 272: "Canon EOS 5D"}, "2015:06:01 09:30:00"))
    assert claim_of(reviewer, check)["photo"] == {"taken_at": "2015-06-01T09:30:00", "camera": "Canon EOS 5D"}
    broken = make_check(claim_image=with_exif({}, "0000:00:00 00:00:00"))
    assert claim_of(reviewer, broken)["photo"] == {"taken_at": None, "camera": None}


def test_an_empty_inbox_leads_to_the_form_and_users_text_stays_text(editor):
    assert "Check a post" in site(editor).get("/").text
    check = make_check('<script>alert("x")</script> & more')
    close(editor, check, rationale="</textarea><script>")
    for path in ("/?show=all", *(f"/claims/{check.claim_id}/{page}" for page in ("", "report/", "verdict/"))):
        assert "<script>" not in site(editor).get(path).text


def test_pages_count_down_the_work_that_the_models_have_left(settle, reviewer, submitter):
    fact_check(POST, "False")
    make_check(), make_check(POST)
    Worker.objects.create(name="one", queue="models", state="ready")

    for path in ("/", "/library/", "/backlog/"):
        assert "2 checks to read, 1 library item to index." in site(reviewer).get(path).text
    assert "to read" not in site(submitter).get("/").text

    settle()

    assert "caught up" in site(reviewer).get("/backlog/").text
    assert 'id="backlog"' not in site(reviewer).get("/").text


def test_the_draft_rationale_cites_a_fact_check_that_has_no_rating(settle, editor):
    fact_check(POST, "", publisher="Averly Checks")
    check = make_check(POST, "")
    settle()

    assert claim_of(editor, check)["draft_rationale"] == f"Averly Checks examined the claim “{POST}”."


def test_a_claim_in_a_backlog_says_how_to_search_for_it_first(work, reviewer):
    check = make_check(POST, "", priority=Priority.BULK)
    client, path = site(reviewer), f"/claims/{check.claim_id}/"
    assert "in line behind other work" in client.get(path).text
    work()
    assert "in line behind other work" in client.get(path).text

    assert "Searching the library" in client.post(f"{path}search/", follow=True).text
