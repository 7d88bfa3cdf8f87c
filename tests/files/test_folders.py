import zipfile

import pytest

from factcheck.files.rows import FileError
from factcheck.files.table import open_table
from tests.files.helpers import claims, png, rows_of, zipped


def images(path, **options):
    with open_table(path, **options) as table:
        return {row.id: row.claim_image.read() for row in table}


def test_the_command_line_takes_relative_and_absolute_paths(save):
    elsewhere = save(png("blue"), "elsewhere/b.png")
    save(png(), "data/img/a.png")
    table = save(f"id,claim_image\n1,img\\a.png\n2,{elsewhere}\n3,../elsewhere/b.png\n", "data/claims.csv")
    assert images(table) == images(table.parent) == {"1": png(), "2": png("blue"), "3": png("blue")}


@pytest.mark.parametrize("in_zip", [False, True])
def test_an_upload_cannot_name_a_file_on_the_server(save, in_zip):
    secret = save(png(), "secret.png")
    table = f"claim,claim_image\na,secret.png\nb,{secret}\nc,file://{secret}\nd,../{secret.parent.name}/secret.png\n"
    upload = save(zipped({"claims.csv": table}) if in_zip else table, "upload")
    assert claims(rows_of(upload, uploaded_as="claims.csv")) == [None] * 4


def test_a_zip_as_a_mac_or_windows_makes_it(save):
    files = {
        "Posts/claims.csv": "id,claim_image\n1,./IMG/café.PNG\n",
        "Posts\\img\\cafe\u0301.png": png(),
        "__MACOSX/Posts/._claims.csv": b"\0\5\26\7",
        "Posts/notes.txt": "Message\nfrom the editor",
    }
    assert images(save(zipped(files), "posts.zip"), uploaded_as="posts.zip") == {"1": png()}


def test_an_archive_writes_nothing(save, tmp_path):
    archive = save(zipped({"../escaped.png": png(), "a.png": png()}), "inner/posts.zip")
    assert images(archive) == {"a.png": png()}
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


def test_images_alone_are_a_claim_each(save):
    files = {
        "b.PNG": png("blue"),
        "sub/a.png": png(),
        ".DS_Store": b"",
        "clip.mp4": b"",
        "b.json": '{"title": "b"}',
    }
    folder = [save(content, f"posts/{name}") for name, content in files.items()][-1].parent
    for path in (folder, save(zipped(files), "posts.zip")):
        assert images(path) == {"b.PNG": png("blue"), "sub/a.png": png()}
        with open_table(path) as table:
            assert "not images: 2" in table.notes[0]


@pytest.mark.parametrize("limit", ["UNPACKED_MB", "IMPORT_MB"])
def test_a_file_past_a_limit_is_refused_by_name(save, set_limit, limit):
    set_limit(limit, 0.001)
    with pytest.raises(FileError, match=f"FACTCHECK_MAX_{limit}"):
        rows_of(save(zipped({"claims.csv": "claim\n" + "a" * 5_000_000})), uploaded_as="bomb.zip")


def test_an_oversized_image_is_refused_unread(read, set_limit):
    set_limit("IMAGE_MB", 0.001)
    (row,) = read(zipped({"big.png": bytes(2000)}))
    assert "FACTCHECK_MAX_IMAGE_MB" in row.cause


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        (zipped({"claims.csv": "claim\na"}, zipfile.ZIP_BZIP2), "compression method"),
        (zipped({"claims.csv": zipped({"claims.csv": "claim\na"})}), "inside a ZIP"),
        (zipped({"notes.md": "Hello"}), "no table"),
        (zipped({"xl/workbook.xml": b" " * 21_000_000}), "100 times its size"),
        (zipped({"claims.jsonl": '{"claim": "a"}\n' * 2 + "\n" * 1_200_000}), "empty lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_read_says_why(read, archive, message):
    with pytest.raises(FileError, match=message):
        read(archive)
