"""Search with the real networks. The sentences were written for these tests."""

import pytest
from playwright.sync_api import expect

from factcheck.claims.jobs import predictions
from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Queue
from factcheck.demo import drawings
from factcheck.verifier_setup import configured_verifier
from tests.library.helpers import claim_of, fact_check, photo, shelved
from tests.support.browser import PHONE, accessibility_faults
from tests.support.checks import make_check
from verifier.matching.sameness import compare_wording

pytestmark = pytest.mark.models

RUMOUR = "Drinking hot lemon water cures cancer."
PORTUGUESE = "Beber água quente com limão cura o câncer."
HINDI = "गर्म नींबू पानी पीने से कैंसर ठीक हो जाता है।"


@pytest.fixture(scope="module")
def verifier():
    from verifier.matching.search import load_models

    load_models((verifier := configured_verifier()).models)
    return verifier


@pytest.fixture
def drain(db, verifier, monkeypatch):
    monkeypatch.setattr(predictions, "load_verifier", lambda *_: verifier)
    return lambda: QueueWorker(Queue.MODELS).drain()


def test_a_false_rating_is_found_and_contradicts_the_claim_in_any_language(drain, reviewer):
    fact_check(RUMOUR, "False", title="Does lemon water cure cancer?")
    shelved("The Saturday market moves to Station Square in June.")
    checks = [
        make_check(text, "") for text in ("Hot water with lemon is a cure for cancer!", PORTUGUESE, HINDI)
    ]
    denial, unrelated = (
        make_check("Hot lemon water does not cure cancer.", ""),
        make_check("The mayor has resigned.", ""),
    )

    drain()

    def labels(check):
        return [each["prediction"]["label"] for each in claim_of(reviewer, check)["checks"][1:]]

    assert [labels(check) for check in checks] == [["Refute"]] * 3
    assert labels(denial) == ["Insufficient_Text"]
    assert (labels(unrelated), claim_of(reviewer, unrelated)["offers"]) == ([], [])
    assert [claim_of(reviewer, check)["count"] for check in (checks[1], denial)] == [3, 1]


def test_an_english_post_finds_a_portuguese_source(drain):
    shelved("A ponte do porto foi reaberta ao trânsito na segunda-feira, após seis semanas de obras.")
    check = make_check("The harbour bridge reopened to traffic on Monday after six weeks of work.", "")
    drain()
    assert check.claim.checks.get(pairing="found").predicted_label == "Support_Text"


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (
            "The council has banned dogs from every park.",
            "Dogs are now banned from all parks by the council",
            True,
        ),
        ("The flood killed 12 people.", "The flood killed 120 people.", False),
        ("The flood killed 12 people.", "A enchente matou 120 pessoas.", False),
        ("Fares rise by 1.5% in May.", "Fares rise by 15% in May.", False),
        ("The tap water is safe to drink.", "The tap water is unsafe to drink.", False),
        ("The mayor sued the governor.", "The governor sued the mayor.", False),
        (RUMOUR, "Beber água quente com limão não cura o câncer.", False),
        (RUMOUR, "गर्म नींबू पानी पीने से कैंसर ठीक नहीं होता है।", False),
    ],
)
def test_only_the_same_claim_is_a_repeat(verifier, first, second, same):
    assert (compare_wording(first, second, verifier.models) == "same") is same


@pytest.mark.browser
def test_a_cropped_photo_with_a_new_caption_shows_its_original(visit, drain, editor):
    original = "Mill Street in Port Averly under water after the river burst its banks in March 2015."
    shelved(original, image=photo(), title="The flood of 2015", publisher="Averly Courier")
    shelved("The turbines on Gorse Hill.", image=photo(drawings.wind_farm))
    drain()
    page = visit(editor, "/")
    page.get_by_role("link", name="Check a post").click()
    page.get_by_label("Text of the post").fill("Jakarta this morning, after a tsunami hit the city.")
    page.set_input_files(
        "[name=claim_image]", {"name": "crop.jpg", "mimeType": "image/jpeg", "buffer": photo(crop=0.1)}
    )
    page.get_by_role("button", name="Check this post").click()
    expect(page.get_by_text("Searching the library")).to_be_visible()

    drain()

    warning = page.locator(".conflict")
    expect(warning.get_by_role("heading", name="Same photo, conflicting caption")).to_be_visible()
    expect(warning).to_contain_text(original)
    expect(warning).to_contain_text("Jakarta this morning")
    expect(warning.locator("img").last).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".stance")).to_contain_text("The flood of 2015")
    expect(page.locator(".stance")).to_contain_text("The model’s")
    assert accessibility_faults(page) == []

    page.get_by_role("link", name="Give a verdict").click()
    assert original in page.get_by_label("Rationale").input_value()
    page.get_by_label("Missing context").check()
    page.get_by_role("button", name="Close the claim").click()
    assert "Our verdict: Missing context" in page.get_by_label("Reply to the sender").input_value()
    page.set_viewport_size(PHONE)
    for path in (page.url, f"{page.url}report/", "/?show=all", "/library/", "/library/sources/"):
        page.goto(path)
        assert accessibility_faults(page) == []


@pytest.mark.parametrize(
    ("first", "second", "wording"),
    [
        ("#Sandy #NYC http://t.co/a", "A shark swims in #Boston", "other"),
        ("Hurricane SANDY-CAT. Meow", "Hurricane Sandy in NYC", "other"),
        ("Look at this!", "A flooded street in Houston after Hurricane Harvey", "other"),
        ("The subway is open in spite of #Sandy", "The subway is closed because of #Sandy", "conflict"),
        ("Incêndio na Amazônia hoje", "A wildfire burns near Redding, California, in 2018", "conflict"),
    ],
)
def test_captions_conflict_only_when_they_tell_different_stories(verifier, first, second, wording):
    assert compare_wording(first, second, verifier.models) == wording
