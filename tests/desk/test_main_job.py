"""The whole job as a newcomer does it: an installed wheel, a real worker, real models and a browser."""

import csv
import io
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from factcheck.demo import drawings
from tests.support.desk import wait_for
from tests.support.people import PASSWORD

pytestmark = [pytest.mark.browser, pytest.mark.models]

CLAIM = "The harbour bridge is still closed to traffic."
PASSAGE = "The harbour bridge reopened to all traffic on Monday."
# A first run downloads and converts the models.
MODELS_MS = 900_000


def install_wheel(folder):
    """Into an environment that borrows this one's dependencies, but cannot see the checkout."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=Path(__file__).parents[2],
        check=True,
    )
    venv.create(folder / "venv")
    python = folder / "venv/bin/python"
    (wheel,) = folder.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", "--no-index", wheel],
        check=True,
    )
    (packages,) = folder.glob("venv/lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "venv/bin/factcheck"


def as_file(name, drawing):
    return {"name": name, "mimeType": "image/jpeg", "buffer": drawings.as_jpeg(drawing)}


def test_upload_predict_correct_and_export(desk, new_page, tmp_path):
    desk.program = [install_wheel(tmp_path)]
    desk.serve()
    page, hosts = new_page(desk.url), set()
    page.on("request", lambda request: hosts.add(request.url.removeprefix("blob:").split("/")[2]))

    page.goto(wait_for(lambda: re.search(r"http://\S+/join/\S+", desk.log))[0])
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("navigation").get_by_role("link", name="New check").click()

    page.get_by_label("Text of the post").fill(CLAIM)
    page.get_by_label("Text of a source").fill(
        f"Gulls nested on the pier.\n\n{PASSAGE}\n\nThe fair is in June."
    )
    meme = drawings.captioned(drawings.bridge(), "Share before they delete it")
    page.locator("[name=claim_image]").set_input_files(as_file("post.jpg", meme))
    page.locator("[name=evidence_image]").set_input_files(as_file("source.jpg", drawings.bridge()))
    page.get_by_role("button", name="Check this post").click()

    expect(page.locator("#suggestion")).to_contain_text("contradicts the claim", timeout=MODELS_MS)
    expect(page.locator("mark.deciding")).to_contain_text(PASSAGE)
    expect(page.locator(".read").first).to_contain_text("Share before they delete it")
    expect(page.locator("#reasons")).to_contain_text(re.compile("one photo|one scene"))

    page.get_by_role("button", name="Not settled, pictures match").click()
    expect(page.locator("#outcome")).to_contain_text("Not settled, pictures match")
    expect(page.locator("#history")).to_contain_text(re.compile(r"The model suggested\s+Contradicted"))

    page.goto("/export/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        (row,) = csv.DictReader(io.StringIO(archive.read("factify.csv").decode(), newline=""))
        sizes = [
            Image.open(archive.open(row[column])).convert("RGB").size
            for column in ("claim_image", "document_image")
        ]
    assert (row["claim"], row["Category"]) == (CLAIM, "Insufficient_Multimodal")
    assert sizes == [(800, 630), (800, 500)]
    assert hosts == {f"127.0.0.1:{desk.port}"}
    assert "Traceback" not in desk.log
