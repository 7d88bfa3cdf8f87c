import pytest

from factcheck.files.fetch import FetchError, fetch
from tests.files.helpers import png
from tests.files.web import PUBLIC, compressed, drip, redirect
from verifier.images import ImageError


def test_a_public_link_is_followed_to_the_address_that_was_checked(web, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://office.test")
    web.pages = {"/old": redirect("/new"), "/new": compressed(b"Hello")}

    fetched = fetch("http://public.test/old")

    assert (fetched.url, fetched.body) == ("http://public.test/new", b"Hello")
    assert set(web.dialled) == {PUBLIC}


@pytest.mark.parametrize("redirected", [False, True])
@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://office.test/", "private address"),
        ("https://local.test/", "private address"),
        ("http://six.test/", "private address"),
        ("http://public.test@office.test/", "private address"),
        ("ftp://public.test/", "http or https"),
        ("file:///nothing-here", "http or https"),
        ("http://[broken/", "http or https"),
    ],
)
def test_nothing_else_is_dialled(web, url, message, redirected):
    web.pages = {"/": redirect(url)}
    with pytest.raises(FetchError, match=message):
        fetch("http://public.test/" if redirected else url)
    assert web.dialled == [PUBLIC] * redirected


@pytest.mark.parametrize(
    ("page", "message", "temporary"),
    [
        (None, "status 404", False),
        (lambda handler: handler.reply(503), "status 503", True),
        (redirect("/"), "redirects more than", False),
        (bytes(20_000), "FACTCHECK_MAX_FETCH_MB", False),
        (compressed(bytes(5_000_000)), "FACTCHECK_MAX_FETCH_MB", False),
        (lambda handler: handler.reply(200, b"half", Content_Length="8"), "broke off", True),
        (drip(b"HTTP/1.0 200 OK\r\n\r\n"), "FACTCHECK_MAX_FETCH_SECONDS", True),
        (drip(b"HTTP/1.0 200 OK\r\nSlow: "), "FACTCHECK_MAX_FETCH_SECONDS", True),
    ],
)
def test_a_link_that_gives_nothing_usable_says_why(web, set_limit, page, message, temporary):
    set_limit("FETCH_MB", 0.01)
    set_limit("FETCH_SECONDS", 0.3 if "SECONDS" in message else 20)
    web.pages = {"/": page}
    with pytest.raises(FetchError, match=message) as caught:
        fetch("http://public.test/")
    assert caught.value.temporary == temporary


def test_the_body_of_a_redirect_is_not_read(web, set_limit):
    set_limit("FETCH_SECONDS", 1.5)
    web.pages = {"/": drip(b"HTTP/1.0 302 Found\r\nLocation: /end\r\n\r\n"), "/end": b"End"}
    assert fetch("http://public.test/").body == b"End"


def test_a_rows_links_are_fetched_only_when_read(web, read):
    web.pages = {"/a.png": png()}
    live, dead = read("claim_image\nhttp://public.test/a.png\nhttp://unknown.test/a.png\n")
    assert web.requests == []

    assert live.case().claim_image == png()
    with pytest.raises(ImageError, match="could not be reached"):
        dead.case()
