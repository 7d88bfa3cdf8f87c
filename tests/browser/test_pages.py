import base64

import pytest
from playwright.sync_api import expect

from factcheck.claims.models import Check
from tests.support.browser import LAPTOP, PHONE, accessibility_faults
from tests.support.checks import make_check, picture
from tests.support.review import answer

pytestmark = pytest.mark.browser

HAND_OVER = """(target, [kind, name, type, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], name, {type}));
  const options = {bubbles: true, cancelable: true, clipboardData: transfer, dataTransfer: transfer};
  target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def hand_over(target, kind, name, data, media_type="image/jpeg"):
    target.evaluate(HAND_OVER, [kind, name, media_type, base64.b64encode(data).decode()])


def test_images_come_by_paste_and_drop_and_the_page_fills_in_by_itself(visit, submitter, work):
    page = visit(submitter, "/new/")
    page.get_by_label("Text of the post").fill("The harbour bridge is closed.")
    page.get_by_label("Text of a source").fill("The harbour bridge reopened on Monday.")
    hand_over(page.get_by_label("Text of the post"), "paste", "pasted.jpg", picture(1))
    hand_over(page.locator(".drop").last, "drop", "dropped.jpg", picture(2))

    page.get_by_role("button", name="Check this post").dblclick()

    expect(page.locator("#result")).to_contain_text("No worker is running")
    assert Check.objects.get().has_both_pictures
    work()
    expect(page.locator("#suggestion")).to_contain_text("This evidence contradicts the claim")
    expect(page.locator("mark")).to_have_text("The harbour bridge reopened on Monday.")


def test_a_refusal_keeps_the_text_and_the_other_images(visit, submitter):
    page = visit(submitter, "/new/")
    page.get_by_label("Text of the post").fill("My claim")
    hand_over(page.locator(".drop").first, "drop", "clip.mp4", b"video", "video/mp4")
    expect(page.locator("#claim_image-errors")).to_contain_text("Take a screenshot")
    files = [
        {"name": name, "mimeType": "image/jpeg", "buffer": data}
        for name, data in (("bad.jpg", b"?"), ("good.jpg", picture()))
    ]
    page.locator("[name=claim_image]").set_input_files(files)

    page.get_by_role("button", name="Check this post").click()
    expect(page.locator("#claim_image-errors")).to_contain_text("bad.jpg: This file could not be read")
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Check this post").click()

    expect(page.locator(".claim-text")).to_have_text("My claim")
    assert Check.objects.get().claim.image_id


@pytest.mark.parametrize(
    ("role", "allowed"), [("submitter", 0), ("reviewer", 2), ("editor", 3), ("admin", 4)]
)
def test_each_role_is_offered_and_allowed_only_its_own_part(visit, person, role, allowed):
    user = person("someone", role)
    page = visit(user, make_check(by=user).get_absolute_url())

    expect(page.locator("#your-label")).to_have_count(int(role != "submitter"))
    expect(page.get_by_role("button", name="Archive")).to_have_count(int(role in ("editor", "admin")))
    for rank, path in enumerate(("/review/", "/dashboard/", "/imports/", "/people/")):
        page.goto("/checks/")
        expect(page.locator(f'.masthead a[href="{path}"]')).to_have_count(int(rank < allowed))
        assert page.goto(path).status == (200 if rank < allowed else 403)


def test_selecting_checks_offers_the_bulk_actions(visit, editor):
    make_check(), make_check()
    page = visit(editor, "/checks/")

    page.get_by_label("Select every check").check()
    page.get_by_label("Tag to add").fill("harbour")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="#harbour").first.click()

    expect(page.locator("#total")).to_have_text("2 checks")
    assert page.url.endswith("/checks/?tag=harbour")


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(LAPTOP, "light"), (PHONE, "dark")], ids=["laptop", "phone"]
)
def test_pages_meet_wcag(visit, admin, reviewer, colleague, predicted, settings, viewport, scheme):
    settings.BLIND_SHARE = settings.SECOND_OPINION_SHARE = 0.1
    pictures = {"claim_image": picture(1), "evidence_image": picture(2), "tags": ["harbour"]}
    disputed = predicted("الجسر مغلق 🌉\nSecond line", blind_draw=0, second_draw=0, **pictures)
    answer(reviewer, disputed, note="Look at the date."), answer(colleague, disputed, "Support_Text")
    answer(reviewer, predicted())
    predicted(label="Insufficient_Text", urgent=True, **pictures)
    page = visit(admin, "/new/", viewport=viewport, color_scheme=scheme)

    for path in (
        "/new/",
        "/checks/?tag=harbour",
        disputed.get_absolute_url(),
        "/dashboard/",
        "/people/",
        "/account/",
        "/login/",
    ):
        page.goto(path)
        assert accessibility_faults(page) == [], path
    page.goto("/review/")
    expect(page.locator(".review-card")).to_be_visible()
    assert accessibility_faults(page) == []
