import csv
import io
import json
import zipfile
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.utils import timezone

from factcheck.claims.models import Check, Evidence, Job
from factcheck.cli import cli
from factcheck.documents.document import Document
from factcheck.documents.files import open_library
from tests.library.helpers import POST, article, claim_of, pdf, photo, shelved
from tests.support.checks import make_check, upload
from tests.support.people import api, site

STORY = "The harbour bridge reopened on Monday after six weeks of repairs, the council said in a statement."
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "The bridge &amp; the pier fell",
    "url": "https://checks.example/bridge",
    "datePublished": "2020-06-24 00:03",
    "author": {"@type": "Organization", "name": "Averly Checks"},
    "reviewRating": {"ratingValue": 4, "alternateName": "Falso"},
}
MARKUP = f'<script type="application/ld+json">{json.dumps(REVIEW)}</script>'


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with open_library(tmp_path / name) as items:
        return list(items)


def add(editor, settle, **fields):
    source = api(editor).post("/api/v1/library/sources/", fields, format="multipart").json()
    settle()
    return api(editor).get(f"/api/v1/library/sources/{source['id']}/").json()


@pytest.mark.parametrize(
    "markup",
    [
        REVIEW,
        [{"@type": "WebPage"}, REVIEW],
        {"@graph": [REVIEW | {"@type": ["ClaimReview"], "claimReviewed": [REVIEW["claimReviewed"]]}]},
        {"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW | {"author": ["Averly Checks"]}]}]},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_claimreview_is_read_wherever_it_sits(tmp_path, markup, encoding):
    (item,) = read(tmp_path, "review.json", json.dumps(markup).encode(encoding))
    assert item.text == "Claim checked: The bridge & the pier fell\nRating: Falso"
    assert (item.rating, item.publisher, str(item.published_on)) == ("Falso", "Averly Checks", "2020-06-24")


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("report.pdf", pdf(STORY[:50]), STORY[:50]),
        ("page.HTML", article(STORY), STORY),
        ("note.txt", "A ponte não caiu, disse a câmara à população.".encode("cp1252"), "não caiu"),
        ("table.csv", f'id;evidence\n1;"{STORY}"'.encode(), STORY),
        ("checks.csv", b"id,claim,title,rating\n1,It fell,Did it fall?,False", "It fell\nRating: False"),
    ],
)
def test_documents_and_tables_are_read(tmp_path, name, data, text):
    (item,) = read(tmp_path, name, data)
    assert isinstance(item, Document)
    assert text in item.text


def test_a_zip_of_documents_is_added_once_and_a_bad_one_is_named(editor, settle):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("a/page.html", article(STORY))
        archive.writestr("a/broken.pdf", b"%PDF-1.4 and no more")
        archive.writestr("a/review.json", json.dumps([REVIEW, {"@type": "ClaimReview"}]))

    first, again = (add(editor, settle, file=upload(target.getvalue(), "archive.zip")) for _ in range(2))

    assert (first["added"], first["bad"], again["added"], again["known"]) == (2, 2, 0, 2)
    assert first["problems"][0] == {
        "where": "a/broken.pdf",
        "cause": "This PDF is damaged, or needs a password.",
    }
    assert "a/broken.pdf" in site(editor).get("/library/sources/").text


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", b'{"@type": "ClaimReview", ', "not valid JSON"),
        ("a.jsonld", b'{"@type": "Recipe"}', "no ClaimReview"),
        ("a.xml", b"<a/>", "not an RSS"),
        ("a.txt", b" \n", "no text"),
        ("a.csv", b"x,y\n1,2\n", "No column holds"),
    ],
)
def test_an_unusable_file_says_why(editor, settle, name, data, message):
    assert message in add(editor, settle, file=upload(data, name))["error"]


def test_only_editors_add_and_only_admins_subscribe(reviewer, editor):
    url = "/api/v1/library/sources/"
    assert api(reviewer).post(url, {"url": "https://public.test/"}).status_code == 403
    assert api(editor).post(url, {"feed": "https://public.test/"}).status_code == 403
    assert api(editor).post(url, {"url": "file:///notes.txt"}).status_code == 400


def test_a_feed_brings_each_new_article_once_until_it_is_dropped(admin, settle, web):
    def feed(*paths):
        items = (
            f"<item><title>{p}</title><link>http://public.test/{p}</link>"
            "<description>&lt;p>In short</description></item>"
            for p in paths
        )
        web.pages["/feed"] = (
            f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'.encode()
        )

    def an_hour_passes():
        Job.objects.filter(status="queued").update(due_at=timezone.now())
        settle()

    web.pages["/rated"] = article(STORY, MARKUP)
    feed("rated")
    source = add(admin, settle, feed="http://public.test/feed")
    feed("rated", "gone")
    an_hour_passes()

    assert list(Evidence.objects.order_by("pk").values_list("rating", flat=True)) == ["Falso", ""]
    assert Evidence.objects.latest("pk").text == "In short"
    assert web.requests.count("/rated") == 1
    web.pages["/feed"] = json.dumps([REVIEW]).encode()
    an_hour_passes()
    assert Evidence.objects.count() == 3

    api(admin).delete(f"/api/v1/library/sources/{source['id']}/")
    an_hour_passes()
    assert web.requests.count("/feed") == 3


def test_a_link_as_evidence_is_fetched_before_the_prediction_and_kept(reviewer, work, settle, web):
    web.pages["/story"] = article(STORY, '<meta property="og:image" content="/lead.jpg">')
    web.pages["/lead.jpg"] = photo()
    check = make_check(POST, "http://public.test/story")
    work()
    assert Check.objects.get().prediction is None

    settle()

    evidence = Evidence.objects.get()
    assert STORY in evidence.text
    assert (str(evidence.published_on), evidence.link) == ("2024-03-05", "http://public.test/story")
    assert evidence.image_id
    assert api(reviewer).get("/api/v1/checks/", {"q": "statement"}).json()["results"][0]["id"] == check.pk
    kept = site(reviewer).get(f"/library/fetched/{evidence.captures.get().pk}/")
    assert (kept.getvalue(), kept["Content-Type"]) == (web.pages["/story"], "application/octet-stream")


def test_a_link_as_the_post_fails_with_its_reason_and_can_be_tried_again(reviewer, settle, web):
    check = make_check("http://public.test/post", "")
    settle()
    assert "status 404" in site(reviewer).get(f"/claims/{check.claim_id}/").text

    web.pages["/post"] = article(STORY)
    api(reviewer).post("/api/v1/checks/actions/", {"action": "rerun", "ids": [check.pk]})
    settle()

    (fetched,) = claim_of(reviewer, check)["checks"]
    assert (fetched["status"], fetched["source_url"]) == ("done", "http://public.test/post")
    assert STORY in fetched["claim"]


def test_a_link_to_a_private_address_is_refused(settle, web):
    make_check(POST, "http://office.test/notes")
    settle()
    assert "private address" in Check.objects.get(status="failed").error
    assert web.dialled == []


def test_match_keeps_ids_and_order_and_goes_on_past_a_bad_row(tmp_path, fake_verifier, monkeypatch):
    monkeypatch.setattr("factcheck.verifier_setup.configured_verifier", lambda: fake_verifier)
    monkeypatch.chdir(tmp_path)
    for name, data in (("original.jpg", photo()), ("crop.jpg", photo(crop=0.04))):
        (tmp_path / name).write_bytes(data)
    (tmp_path / "library.csv").write_text(
        f"id,claim,claim_image\n007,{POST},\n008,Fruit prices doubled,\n009,,original.jpg\n"
    )
    (tmp_path / "posts.csv").write_text(
        f"id,claim,claim_image\n01,{POST}!,\n02,,missing.jpg\n03,,crop.jpg\n04,Otters vote,\n"
    )

    done = CliRunner().invoke(cli, ["match", "posts.csv", "--against", "library.csv", "-o", "out.csv"])

    assert done.exit_code == 1
    assert "missing.jpg" in done.stderr
    with (tmp_path / "out.csv").open() as file:
        rows = [(row["id"], row["matches"]) for row in csv.DictReader(file)]
    assert rows == [("01", "007"), ("02", ""), ("03", "009"), ("04", "")]


def test_a_screenshot_in_the_library_is_found_by_the_words_in_it(editor, settle, fake_verifier):
    fake_verifier.read = lambda picture: SimpleNamespace(text=POST)
    evidence_id = shelved(image=photo())
    settle()
    check = make_check(POST, "")

    settle()

    assert Evidence.objects.get(pk=evidence_id).ocr == POST
    assert check.claim.entry.matches.get().other.evidence_id == evidence_id


def test_a_long_list_of_bad_rows_says_that_it_is_cut_short(editor, settle):
    rows = "".join(f"Text {number},someday\n" for number in range(101))
    assert add(editor, settle, file=upload(f"evidence,date\n{rows}".encode(), "a.csv"))["bad"] == 101
    assert (
        "The first 100 problems. Fix the file and add it again" in site(editor).get("/library/sources/").text
    )
