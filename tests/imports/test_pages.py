import pytest
from playwright.sync_api import expect

from factcheck.claims.models import Check
from tests.support.browser import accessibility_faults
from tests.support.checks import upload
from tests.support.people import site


@pytest.mark.browser
def test_an_editor_previews_corrects_and_imports_a_file(visit, editor, work, save):
    page = visit(editor, "/imports/")
    page.set_input_files("[name=file]", save(b"%PDF-1.7", "report.pdf"))
    expect(page.get_by_text("This is a PDF file")).to_be_visible()

    page.set_input_files(
        "[name=file]", save("Alegação;Fonte;label\n<b>Ponte</b>;Aberta;refute\nChuva;Seca;falso\n")
    )
    expect(page.get_by_text("No column holds the claim")).to_be_visible()
    page.get_by_label("Claim", exact=True).select_option("Alegação")
    page.get_by_label("Evidence", exact=True).select_option("Fonte")
    expect(page.locator("#preview .text")).to_have_text(["<b>Ponte</b>", "Aberta"])
    assert not accessibility_faults(page)

    page.get_by_label("Private: keep").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    work("io")
    expect(page.get_by_text("Added 1 check. 1 row could not be imported.")).to_be_visible()
    assert not accessibility_faults(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Chuva,Seca,falso" in download.value.path().read_text(encoding="utf-8")
    check = Check.objects.get()
    assert (check.final_label, check.imported_from.private) == ("Refute", True)


def test_the_preview_starts_without_a_column_of_the_files_own_labels(editor):
    client = site(editor)
    file = upload(b"claim,label\nA shark on the motorway,fake\nA flooded tunnel,real\n", "posts.csv")

    page = client.post("/imports/", {"file": file}, follow=True)

    assert "“fake” is not one of the desk’s labels" in page.text
    assert page.context["preview"].mapping == {"claim": "claim"}
