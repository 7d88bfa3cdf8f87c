import io

import pytest
from django.test import Client
from PIL import Image

from factcheck.claims import image_store
from factcheck.claims.models import Check, Evidence
from factcheck.claims.models import Image as StoredImage
from tests.support.checks import make_check, picture, upload
from tests.support.people import api, site

MP4 = b"\x00\x00\x00\x18ftypmp42\x00\x00\x00\x00mp42isom" + bytes(100)


def test_the_form_makes_a_check_and_returns_before_any_prediction(submitter):
    fields = {"claim": "Two\r\nlines", "evidence": "A report.", "tags": "#Flood, river", "urgent": "on"}
    images = {"claim_image": upload(picture(1)), "evidence_image": upload(picture(2))}

    response = site(submitter).post("/new/", fields | images, follow=True)

    check = Check.objects.get()
    assert response.redirect_chain == [(f"/checks/{check.pk}/", 302)]
    assert (check.status, check.urgent, check.has_both_pictures) == ("queued", True, True)
    assert (check.claim.text, check.claim.tag_names) == ("Two\nlines", ["flood", "river"])
    assert "No worker is running" in response.text


def test_several_images_make_a_claim_each_and_share_the_evidence(submitter):
    site(submitter).post(
        "/new/", {"claim_image": [upload(picture(n)) for n in range(3)], "evidence": "A report."}
    )

    assert len({check.claim.image_id for check in Check.objects.all()}) == 3
    assert Evidence.objects.count() == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MP4, "screenshot of the moment"),
        (b"%PDF-1.7", "could not be read as an image"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "could not be read as an image"),
        (b"", "could not be read as an image"),
        (picture(size=(600, 400))[:2000], "damaged"),
    ],
    ids=["video", "pdf", "svg", "empty", "cut short"],
)
def test_a_refused_upload_names_the_file_keeps_the_text_and_stores_nothing(submitter, data, message):
    images = [upload(picture()), upload(data, "second.jpg")]

    response = site(submitter).post(
        "/new/", {"claim": "<b>My claim</b>", "evidence": "My evidence", "claim_image": images}
    )

    assert "second.jpg: " in response.text
    assert message in response.text
    assert "&lt;b&gt;My claim&lt;/b&gt;</textarea>" in response.text
    assert "My evidence</textarea>" in response.text
    assert not Check.objects.exists()
    assert not StoredImage.objects.exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (lambda: {"evidence": "Only evidence"}, "text, its image, or both"),
        (lambda: {"claim": " \n"}, "text, its image, or both"),
        (lambda: {"claim": "x" * 20_001}, "FACTCHECK_MAX_CLAIM_CHARACTERS"),
        (lambda: {"claim": "x", "evidence": "x" * 1_000_001}, "FACTCHECK_MAX_EVIDENCE_CHARACTERS"),
        (lambda: {"claim_image": upload(picture() + bytes(30_000_000))}, "FACTCHECK_MAX_IMAGE_MB"),
        (lambda: {"claim_image": upload(blank_png(10_001))}, "FACTCHECK_MAX_IMAGE_MEGAPIXELS"),
        (lambda: {"claim": "x", "source_url": "javascript:alert(1)"}, "valid URL"),
        (lambda: {"claim": "x\0"}, "Null characters"),
    ],
)
def test_the_page_and_the_api_refuse_the_same_things(submitter, fields, message):
    reply = api(submitter).post("/api/v1/checks/", fields(), format="multipart")

    assert reply.status_code == 400
    assert message in reply.json()["detail"]
    assert message in site(submitter).post("/new/", fields()).text
    assert not Check.objects.exists()


def blank_png(side):
    target = io.BytesIO()
    Image.new("1", (side, side)).save(target, "PNG")
    return target.getvalue()


def test_the_api_keeps_text_exactly_and_takes_the_longest_evidence(submitter):
    fields = {"id": "007", "claim": "  =1+1\r\n", "document": "😀" * 1_000_000}

    check = api(submitter).post("/api/v1/checks/", fields).json()

    assert (check["external_id"], check["claim"], check["evidence"]) == tuple(fields.values())
    assert (check["status"], check["prediction"], check["final_label"]) == ("queued", None, None)


@pytest.mark.parametrize("size", ["thumb", "view", "full"])
def test_what_is_shown_has_no_metadata_and_the_original_is_kept(reviewer, size):
    exif = Image.Exif()
    exif[0x0110], exif[0x0112] = "Secret camera", 6
    exif.get_ifd(0x8825)[1] = "N"
    original = picture(size=(90, 60), exif=exif, comment="Secret place")
    sha256 = make_check(claim_image=original).claim.image_id

    shown = site(reviewer).get(f"/images/{sha256}/{size}").content

    assert Image.open(io.BytesIO(shown)).size == (60, 90)
    assert not Image.open(io.BytesIO(shown)).getexif()
    assert b"Secret" not in shown
    assert image_store.original(sha256) == original


def test_nothing_is_reachable_without_logging_in(db):
    check = make_check(claim_image=picture())
    image = check.claim.image_id

    for path in ("/", "/new/", "/checks/", f"/checks/{check.pk}/", f"/images/{image}/view", "/review/"):
        assert Client().get(path)["Location"].startswith("/login/")
    for path in ("checks/", f"checks/{check.pk}/", f"images/{image}/"):
        assert Client().get(f"/api/v1/{path}").status_code == 401
    assert Client().get("/healthz").status_code == 200


def test_submitters_reach_only_their_own_uploads(submitter, reviewer):
    own = make_check("Mine", by=submitter, claim_image=picture(1))
    other = make_check("Theirs", by=reviewer, claim_image=picture(2))
    client = site(submitter)

    assert [row["id"] for row in api(submitter).get("/api/v1/checks/").json()["results"]] == [own.pk]
    for check, status in ((own, 200), (other, 404)):
        assert client.get(f"/checks/{check.pk}/").status_code == status
        assert client.get(f"/images/{check.claim.image_id}/view").status_code == status
    assert client.post(f"/checks/{other.pk}/actions/", {"action": "rerun"}).status_code == 404
