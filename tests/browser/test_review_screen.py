import re

import pytest
from playwright.sync_api import expect

from annotations.models import Annotation, Skip
from factcheck.claims.models import Check, Image
from tests.support.checks import PASSAGE, make_check, picture
from tests.support.desk import wait_for
from tests.support.review import answer, outcome

pytestmark = pytest.mark.browser

SAVING = "**/annotations/"


def on_screen(page, check):
    card = page.locator(f'.review-card[data-check="{check.pk}"]')
    expect(card).to_be_visible()
    return card


def break_saving(page, check, handler):
    # A route can miss the first requests of a page that was already open.
    page.route(SAVING, handler)
    page.goto("/review/")
    on_screen(page, check)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def with_pictures(make, seed, **options):
    return make(
        claim_image=picture(seed, (640, 480)), evidence_image=picture(seed + 100, (480, 640)), **options
    )


def test_a_whole_sitting_by_keyboard(visit, reviewer):
    first, second, third, fourth = (
        with_pictures(make_check, n, evidence="Año 😀 one.\r\nIt is two. Three.") for n in range(4)
    )
    page = visit(reviewer, "/review/")

    on_screen(page, first)
    press(page, "2")
    on_screen(page, second)
    press(page, "o m ArrowDown Enter n")
    page.keyboard.type("1 photo, 2 uses")
    press(page, "Escape 6")
    on_screen(page, third)
    press(page, "? 5")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape s")
    on_screen(page, fourth)
    press(page, "Control+1 4")

    expect(page.get_by_role("button", name="Bring back the 1 that you skipped")).to_be_visible()
    wait_for(lambda: Annotation.objects.count() == 3)
    assert [outcome(check)[1] for check in (first, second, third, fourth)] == [
        "Support_Text",
        "Refute",
        "",
        "Insufficient_Text",
    ]
    full = second.annotations.get()
    assert (full.image_relation, full.caption, full.note) == ("similar", "out_of_context", "1 photo, 2 uses")
    assert (full.marked_sentences, full.seconds > 0) == (["It is two."], True)


def test_undo_brings_back_a_label_and_a_skip(visit, reviewer):
    first, second = make_check(), make_check()
    page = visit(reviewer, "/review/")
    on_screen(page, first)
    press(page, "5")
    on_screen(page, second)
    press(page, "s")
    wait_for(Skip.objects.exists)

    press(page, "u")
    on_screen(page, second)
    press(page, "u")
    on_screen(page, first)
    press(page, "2")

    wait_for(lambda: outcome(first) == ("settled", "Support_Text"))
    assert [a.label or a.origin for a in first.annotations.order_by("pk")] == [
        "Refute",
        "retraction",
        "Support_Text",
    ]
    assert not Skip.objects.exists()


def test_a_double_click_labels_one_check(visit, reviewer):
    first, second = make_check(), make_check()
    page = visit(reviewer, "/review/")

    on_screen(page, first).get_by_role("button", name="Contradicted").dblclick()

    wait_for(Annotation.objects.exists)
    on_screen(page, second)
    assert Annotation.objects.get().for_check == first


def test_a_failed_save_is_shown_and_retried(visit, reviewer):
    first, second = make_check(), make_check()
    page = visit(reviewer, "/healthz")
    break_saving(page, first, lambda route: route.fulfill(status=503))

    press(page, "5")

    on_screen(page, second)
    expect(page.locator("#unsaved")).to_contain_text("1 answer is not saved yet")
    page.unroute(SAVING)
    expect(page.locator("#unsaved")).to_be_hidden()
    assert outcome(first) == ("settled", "Refute")


def test_an_unsaved_label_survives_closing_the_tab(visit, reviewer):
    check = make_check()
    page = visit(reviewer, "/healthz")
    break_saving(page, check, lambda route: route.abort())
    press(page, "5")
    expect(page.locator("#unsaved")).to_be_visible()

    page.close()
    page.context.new_page().goto("/checks/")

    wait_for(lambda: outcome(check) == ("settled", "Refute"))


def test_undo_works_on_a_label_whose_reply_was_lost(visit, reviewer):
    check = make_check()
    page = visit(reviewer, "/healthz")
    break_saving(page, check, lambda route: (route.fetch(), route.abort()))
    press(page, "5")
    expect(page.locator("#unsaved")).to_be_visible()

    press(page, "u")
    page.unroute(SAVING)

    expect(page.locator("#unsaved")).to_be_hidden()
    wait_for(lambda: outcome(check) == ("open", ""))
    assert check.annotations.count() == 2


def test_a_blind_review_shows_no_suggestion_until_it_is_answered(visit, reviewer, predicted, settings):
    settings.BLIND_SHARE = 0.1
    check = predicted(label="Refute", blind_draw=0)
    page = visit(reviewer, "/review/")

    expect(on_screen(page, check)).to_contain_text("Blind review")
    assert not re.search("<mark|Suggestion:", page.content())
    press(page, "2")

    assert not wait_for(check.annotations.first).saw_prediction
    page.goto(check.get_absolute_url())
    expect(page.locator("#suggestion")).to_contain_text("contradicts")


def test_a_dispute_goes_to_an_editor_who_sees_both_answers(visit, reviewer, colleague, editor, settings):
    settings.SECOND_OPINION_SHARE = 1
    check = make_check()
    answer(reviewer, check, "Refute", note="It reopened.")
    page = visit(colleague, "/review/")
    expect(on_screen(page, check)).to_contain_text("Second opinion")
    assert "It reopened." not in page.content()
    press(page, "4")
    wait_for(lambda: outcome(check) == ("disputed", ""))

    page = visit(editor, "/checks/")
    page.get_by_role("link", name="Disputes 1").click()
    page.get_by_role("link", name=check.claim.text).click()
    expect(page.locator("#dispute")).to_contain_text(
        re.compile("reviewer.*Contradicted.*It reopened.*colleague.*Not settled", re.S)
    )
    page.get_by_role("button", name="Contradicted").click()

    expect(page.locator("#outcome")).to_contain_text("Final label Contradicted", use_inner_text=False)
    assert outcome(check) == ("settled", "Refute")


def test_both_images_and_the_passage_are_in_view_on_a_laptop_and_nothing_is_preselected(
    visit, reviewer, predicted
):
    filler = "Nothing of note happened that day. " * 200
    check = with_pictures(predicted, 1, evidence=f"{filler}{PASSAGE} {filler}")

    card = on_screen(visit(reviewer, "/review/"), check)

    for part in (*card.locator("img").all(), card.locator("mark"), card.locator(".labels")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(card.locator("[aria-pressed=true], :checked")).to_have_count(0)


def test_images_zoom_and_flip(visit, reviewer):
    check = with_pictures(make_check, 1)
    page = visit(reviewer, "/review/")
    on_screen(page, check)
    shown = page.locator("#viewer img")

    press(page, "z")
    expect(shown).to_have_attribute("src", f"/images/{check.claim.image_id}/full")
    expect(shown).to_have_js_property("naturalWidth", 640)
    width = shown.bounding_box()["width"]
    press(page, "z f 1")

    expect(shown).to_have_attribute("src", f"/images/{check.evidence.image_id}/full")
    expect(shown).to_have_js_property("naturalWidth", 480)
    assert shown.bounding_box()["width"] > 2 * width
    press(page, "Escape")
    on_screen(page, check)


def test_images_are_blurred_by_ones_own_setting_or_by_anyones_flag(visit, reviewer, colleague):
    check = with_pictures(make_check, 1)
    page = visit(reviewer, "/account/")
    page.get_by_label("Blur every image").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.goto("/review/")
    claim_side = on_screen(page, check).locator(".picture").first

    expect(claim_side.locator("img")).to_have_css("filter", re.compile("blur"))
    claim_side.click()
    expect(claim_side.locator("img")).to_have_css("filter", "none")
    claim_side.get_by_role("button", name="Graphic").click()
    wait_for(Image.objects.filter(graphic=True).exists)

    images = visit(colleague, Check.objects.get().get_absolute_url()).locator(".picture img")
    expect(images.first).to_have_css("filter", re.compile("blur"))
    expect(images.last).to_have_css("filter", "none")
