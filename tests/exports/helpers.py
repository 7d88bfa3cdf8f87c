import csv
import io
import json
import zipfile

from annotations import labelling
from annotations.exports import writing
from annotations.exports.options import parse
from annotations.imports.services import import_now
from factcheck.files.table import open_table
from tests.support.checks import make_check


def answer(user, check, label="Refute", **fields):
    return labelling.annotate(user, check.pk, labelling.Answer(label=label, **fields))[0]


def labelled(user, *args, label="Refute", **options):
    check = make_check(*args, **options)
    answer(user, check, label)
    return check


def export(path, format="jsonl", **asked):
    """What the command does, on the test's own database."""
    options = parse({"format": format, "images": True} | asked)
    writing.write(options, writing.selected_ids(options), path, lambda *_: None)
    return path


def bring_in(path, private=False, licence=""):
    with open_table(path) as table:
        record = import_now(table, private=private, licence=licence, progress=lambda *_: None)
    assert not record.problems
    return record


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def body_of(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def archive_of(response):
    return zipfile.ZipFile(io.BytesIO(body_of(response)))
