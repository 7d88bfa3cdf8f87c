import zipfile

from tests.exports.helpers import csv_rows, json_rows
from tests.support.checks import picture


def test_a_file_goes_in_and_comes_out(desk):
    (desk.folder / "a.jpg").write_bytes(picture())
    (desk.folder / "in.csv").write_text(
        'id;claim;claim_image;evidence;label\n007;"a, ""b""";a.jpg;"two\nlines";Refute\nNA;=1+1;;Sums;\n',
        newline="",
    )
    desk.run("import", "in.csv")

    done = desk.run("export", "--format", "factify", "-o", "new/out.zip")
    piped = desk.run("export", "--format", "jsonl", "--all")
    frozen = desk.run("export", "--format", "huggingface", "--name", "v1", "-o", "v1")
    refused = desk.run("export", "--format", "huggingface", "--name", "v1", "-o", "again", check=False)

    archive = zipfile.ZipFile(desk.folder / "new/out.zip")
    (row,) = csv_rows(archive.read("factify.csv"))
    assert (row["Id"], row["claim"], row["document"]) == ("007", 'a, "b"', "two\nlines")
    assert row["claim_image"] in archive.namelist()
    assert (done.stdout, done.stderr) == ("", "Exported 1 check.\nLeft out: 1 without a final label.\n")
    assert [(row["id"], row["label"]) for row in json_rows(piped.stdout)] == [("007", "Refute"), ("NA", None)]
    assert "SHA-256" in frozen.stderr
    assert (desk.folder / "v1/data/train.parquet").exists()
    assert refused.returncode == 1
    assert "already a version called v1" in refused.stderr
