"""A real site behind a proxy, whose memory is capped, is sent too much of everything."""

import io
import resource
import struct
import zipfile
import zlib
from http.client import HTTPConnection

import psutil
import pytest
import requests

from tests.support.desk import Desk
from tests.support.people import PASSWORD

MB = 1_000_000
HEADROOM = 600 * MB


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    settings = {"FACTCHECK_URL": "https://desk.example", "MALLOC_ARENA_MAX": "2", "CELERY_BROKER_URL": ""}
    desk = Desk(tmp_path_factory.mktemp("limits"), **settings)
    desk.admin = desk.client()
    desk.site = psutil.Process(desk.serve("--no-worker").pid)
    send(desk, "imports", files={"file": ("first.csv", b"claim\nLoads the readers")})
    desk.site.rlimit(resource.RLIMIT_AS, (desk.site.memory_info().vms + HEADROOM,) * 2)
    yield desk
    desk.stop()


def send(desk, call, **options):
    return desk.admin.post(f"{desk.url}/api/v1/{call}/", **options)


def png_of(side):
    """Blank, so it takes a thousandth of its size."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((side // 8 + 1) * side), 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def archive_claiming(size):
    with zipfile.ZipFile(result := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("claims.csv", b"claim\n" + b"a\n" * MB)
        archive.filelist[0].file_size = size
    return result.getvalue()


@pytest.mark.parametrize(
    ("setting", "call", "content"),
    [
        ("CLAIM_CHARACTERS", "checks", lambda: {"json": {"claim": "a" * 20_001}}),
        ("EVIDENCE_CHARACTERS", "checks", lambda: {"json": {"claim": "a", "evidence": "a" * 1_000_001}}),
        ("EVIDENCE_CHARACTERS", "checks", lambda: {"json": {"claim": "a", "evidence": "a" * 30 * MB}}),
        ("IMAGE_MB", "checks", lambda: {"files": {"claim_image": ("a.png", png_of(8) + bytes(31 * MB))}}),
        ("IMAGE_MEGAPIXELS", "checks", lambda: {"files": {"claim_image": ("a.png", png_of(10_008))}}),
        ("IMAGE_MEGAPIXELS", "checks", lambda: {"files": {"claim_image": ("a.png", png_of(32_000))}}),
        ("UNPACKED_MB", "imports", lambda: {"files": {"file": ("a.zip", archive_claiming(9000 * MB))}}),
    ],
)
def test_an_upload_past_a_limit_is_refused_by_name(desk, setting, call, content):
    reply = send(desk, call, **content())

    assert reply.status_code == 400
    assert f"FACTCHECK_MAX_{setting}" in reply.text


def test_too_many_rows_are_refused_under_the_cap(desk, tmp_path):
    (tmp_path / "long.csv").write_text("claim\n" + "a\n" * 1_000_001)
    desk.program, usual = ["prlimit", f"--data={HEADROOM}", *desk.program], desk.program

    refusal = desk.run("import", tmp_path / "long.csv", check=False)
    desk.program = usual

    assert "FACTCHECK_MAX_IMPORT_ROWS" in refusal.stderr


def test_too_large_a_file_is_refused_before_it_is_sent(desk):
    connection = HTTPConnection("127.0.0.1", desk.port, timeout=60)
    connection.request(
        "POST", "/api/v1/imports/", headers={**desk.admin.headers, "Content-Length": 2100 * MB}
    )

    reply = connection.getresponse()

    assert reply.status == 413
    assert b"FACTCHECK_MAX_IMPORT_MB" in reply.read()


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Token wrong"}, {"Cookie": "factcheck_session=wrongwrong"}]
)
@pytest.mark.parametrize("chunked", [False, True])
def test_a_strangers_body_never_reaches_the_disk(desk, headers, chunked):
    body, written = bytes(5 * MB), desk.site.io_counters().write_chars

    reply = requests.post(
        f"{desk.url}/api/v1/imports/", data=iter([body]) if chunked else body, headers=headers
    )

    assert reply.status_code == 401
    assert desk.site.io_counters().write_chars - written < 0.1 * MB


def test_a_login_through_the_proxy_can_upload_and_is_audited_by_its_real_address(desk):
    desk.run("user", "add", "remote", "--password-stdin", input=PASSWORD)
    proxy = {
        "Host": "desk.example",
        "Origin": "https://desk.example",
        "X-Forwarded-For": "10.0.0.1, 192.0.2.7",
    }

    def post(path, cookies, **options):
        headers = proxy | {"X-CSRFToken": cookies["factcheck_csrf"]}
        return requests.post(
            desk.url + path, headers=headers, cookies=dict(cookies), allow_redirects=False, **options
        )

    form = requests.get(f"{desk.url}/login/")
    login = post("/login/", form.cookies, data={"username": "remote", "password": PASSWORD})
    upload = post(
        "/api/v1/checks/", login.cookies, files={"claim_image": ("a.png", png_of(8) + bytes(2 * MB))}
    )

    assert upload.status_code == 201
    assert all(cookie.secure for cookie in login.cookies)
    assert "Strict-Transport-Security" in login.headers
    assert desk.admin.get(f"{desk.url}/api/v1/audit/").json()["results"][0]["address"] == "192.0.2.7"


def test_the_public_address_is_all_that_the_deployment_check_needs(desk):
    assert "no issues" in desk.run("check", "--deploy", "--fail-level", "WARNING").stdout
