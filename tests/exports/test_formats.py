import io
import json
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from PIL import ExifTags, Image

from annotations.exports.formats import FORMATS
from factcheck.claims import image_store
from factcheck.claims.models import Claim
from tests.exports.helpers import answer, csv_rows, export, labelled
from tests.support.checks import make_check, picture

FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1"]


def factify(tmp_path, **asked):
    archive = zipfile.ZipFile(export(tmp_path / "out.zip", "factify", **asked))
    return archive, csv_rows(archive.read("factify.csv"))


def test_factify_has_its_columns_and_images_that_open_without_metadata(reviewer, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "Whistleblower"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    photo = picture(1, exif=exif, comment="Whistleblower")
    labelled(reviewer, "=1+1", claim_image=photo, evidence_image=picture(2, format="PNG"))

    archive, (row,) = factify(tmp_path)

    header = b"Id,claim_image,claim,claim_ocr,document_image,document,document_ocr,Category\r\n"
    assert archive.read("factify.csv").startswith(header)
    assert (row["claim"], row["Category"]) == ("=1+1", "Refute")
    for column in ("claim_image", "document_image"):
        data = archive.read(row[column])
        image = Image.open(io.BytesIO(data))
        image.load()
        assert image.size == (96, 64)
        assert not image.getexif()
        assert b"Whistleblower" not in data


def test_factify_ids_are_the_files_own_and_never_confused_with_the_desks(reviewer, tmp_path):
    first, second = labelled(reviewer), labelled(reviewer)
    labelled(reviewer, external_id=str(first.pk))
    labelled(reviewer, external_id=" 007")

    assert [row["Id"] for row in factify(tmp_path)[1]] == [
        f"check-{first.pk}",
        str(second.pk),
        str(first.pk),
        " 007",
    ]


def test_a_picture_that_was_never_fetched_is_a_link_in_a_table_and_absent_in_factify(
    reviewer, rows, tmp_path
):
    check = labelled(reviewer, label="Support_Text", evidence_image=picture())
    Claim.objects.filter(checks=check).update(image_link="https://dead.test/a.jpg")

    assert factify(tmp_path)[1][0]["claim_image"] == ""
    assert [(row["claim_image"], row["image_relation"]) for row in rows()] == [
        ("https://dead.test/a.jpg", "none")
    ]


def test_a_plain_files_image_paths_open_beside_it(reviewer, rows, tmp_path):
    labelled(reviewer, claim_image=picture())

    assert rows(images=False)[0]["claim_image"] is None
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]
    assert Image.open(tmp_path / rows()[0]["claim_image"]).size == (96, 64)


def test_formulas_stay_text_in_spreadsheets_and_exact_in_jsonl(reviewer, rows, tmp_path):
    for text in FORMULAS:
        labelled(reviewer, text, external_id=text)

    table = csv_rows(export(tmp_path / "a.csv", "csv").read_bytes())
    sheet = openpyxl.load_workbook(export(tmp_path / "a.xlsx", "xlsx")).active

    assert [(row["id"], row["claim"]) for row in table] == [(f"'{text}",) * 2 for text in FORMULAS]
    assert [(cell.data_type, cell.value) for cell in sheet["C"][1:]] == [("s", text) for text in FORMULAS]
    assert [row["claim"] for row in rows()] == FORMULAS


def test_label_studio_tasks_fit_their_config(reviewer, predicted, tmp_path):
    answer(reviewer, predicted(claim_image=picture()), "Support_Text", caption="pristine")
    make_check()

    archive = zipfile.ZipFile(export(tmp_path / "a.zip", "label-studio", all=True))

    config = ElementTree.fromstring(archive.read("label-studio-config.xml"))
    choices = {(tag.get("name"), choice.get("value")) for tag in config.iter("Choices") for choice in tag}
    needed = {tag.get("value")[1:] for tag in config.iter() if tag.get("value", "").startswith("$")}
    first, second = json.loads(archive.read("tasks.json"))
    results = first["annotations"][0]["result"] + first["predictions"][0]["result"]
    given = [(result["from_name"], *result["value"]["choices"]) for result in results]
    assert given == [("label", "Support_Text"), ("caption_label", "pristine"), ("label", "Refute")]
    assert set(given) <= choices
    assert all(isinstance(second["data"][name], str) for name in needed)
    assert second["annotations"] == []
    assert first["data"]["claim_image"].removeprefix("/data/local-files/?d=") in archive.namelist()


@pytest.mark.parametrize(
    "format", [name for name in FORMATS if name != "xlsx"]
)  # A workbook records its time.
def test_the_same_desk_gives_the_same_bytes(reviewer, tmp_path, format):
    for number in range(4):
        labelled(reviewer, f"Claim {number}", claim_image=picture(number), tags=["b", "a"])

    first, second = (export(tmp_path / name, format).read_bytes() for name in ("a.zip", "b.zip"))

    assert first == second


def test_a_failed_export_leaves_the_earlier_file_alone(reviewer, tmp_path):
    check = labelled(reviewer, claim_image=picture(77))
    before = export(tmp_path / "out.zip", "factify").read_bytes()
    default_storage.delete(image_store.original_name(check.claim.image_id))

    with pytest.raises(ValidationError, match="missing or damaged"):
        export(tmp_path / "out.zip", "factify")

    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
