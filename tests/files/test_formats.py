import base64
import io
import json
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from factcheck.files.rows import FileError
from factcheck.files.table import open_table
from tests.files.helpers import claims, png, zipped

ITEMS = [{"id": 1, "claim": "One"}, {"id": "02", "claim": "Two", "evidence": "Late key"}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=2).encode("utf-16"),
        json.dumps({"count": 2, "results": ITEMS}, indent=1),
        "\n\n".join(map(json.dumps, ITEMS)),
        "\n".join(json.dumps(item, indent=1) for item in ITEMS),
        '{"id": {"0": 1, "1": "02"}, "claim": {"0": "One", "1": "Two"}, '
        '"evidence": {"0": NaN, "1": "Late key"}}',
    ],
)
def test_json_in_its_usual_shapes(read, content):
    rows = read(content, "claims.json")
    assert [(row.id, row.claim, row.evidence) for row in rows] == [
        ("1", "One", ""),
        ("02", "Two", "Late key"),
    ]


def test_a_json_list_longer_than_the_buffer(read):
    items = [{"claim": f"{number} é]", "evidence": "x" * 1500} for number in range(2000)]
    assert claims(read(json.dumps(items), "claims.json")) == [item["claim"] for item in items]


def test_a_broken_line_of_json_costs_one_row(read):
    rows = read('{"claim": "a"\n{"claim": "b"}\n7\n{"claim": [1]}\n', "claims.jsonl")
    assert claims(rows) == [None, "b", None, None]


@pytest.mark.parametrize("content", ['[{"claim": "a"},\n{"claim": "b"}', '[{"claim": "a"},\n{"claim" "b"}]'])
def test_a_broken_json_list_is_refused_with_its_line(read, content):
    with pytest.raises(FileError, match="line 2"):
        read(content, "claims.json")


def test_nul_and_half_an_emoji_become_text_that_a_database_takes(read):
    assert claims(read('{"claim": "a\\u0000b \\ud83d"}', "claims.jsonl")) == ["ab \ufffd"]


def test_an_image_inside_json(read):
    image = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    assert read(json.dumps([{"claim_image": image}]), "claims.json")[0].case().claim_image == png()


def annotation(*choices, **flags):
    return {"result": [{"from_name": "any", "value": {"choices": [choice]}} for choice in choices], **flags}


def test_label_studio_gives_what_annotators_settled_on(read, save):
    save(png(), "images/a b.png")
    data = {"claim": "a", "document": "b", "claim_image": "/data/local-files/?d=images/a%20b.png"}
    annotations = [
        [annotation("Refute", "pristine"), annotation("Support_Text", was_cancelled=True)],
        [annotation("Refute"), annotation("Support_Text")],
        [annotation("Refute"), annotation("Support_Text", ground_truth=True)],
        [],
    ]
    tasks = [
        {"id": 5, "data": data, "annotations": each, "predictions": [annotation("Refute")]}
        for each in annotations
    ]

    rows = read(json.dumps(tasks), "tasks.json")

    assert [row.label for row in rows] == ["Refute", None, "Support_Text", None]
    assert (rows[0].id, rows[0].caption_label, rows[0].claim_image.read()) == ("5", "pristine", png())


def test_a_workbook_reads_as_its_author_sees_it(read):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Posts")
    for row in (
        ["Our claims"],
        [],
        ["ID", "Claim", "Evidence", "evidence_part_2", "Evidence date"],
        [7, "one_x000D_\ntwo", "long", None, datetime(2024, 2, 1)],
        [12.0, "'=1+1", 0.05],
    ):
        sheet.append(row)
    sheet["C3"] = "evidence"
    sheet["D4"] = "er"
    sheet["A4"].number_format, sheet["C5"].number_format = "000", "0%"
    workbook.save(file := io.BytesIO())

    first, second = read(file.getvalue(), "misnamed.csv")

    assert (first.id, first.claim, first.evidence) == ("007", "one\r\ntwo", "longer")
    assert (str(first.evidence_date), first.where) == ("2024-02-01", "sheet Posts, row 4")
    assert (second.id, second.claim, second.evidence) == ("12", "'=1+1", "5%")


def test_a_dataset_of_parquet_splits_with_embedded_images(save):
    def parquet(*rows):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows)), file := io.BytesIO())
        return file.getvalue()

    files = {
        "data/test.parquet": parquet(
            {"id": 1.0, "claim": "a", "claim_image": {"bytes": png(), "path": "x.png"}}
        ),
        "data/train.parquet": parquet({"claim": "b", "tags": ["x, y"], "private": True}),
        "croissant.json": '{"name": "Ours", "url": "x", "distribution": [{"name": "train"}]}',
        "README.md": "# Ours",
    }
    with open_table(save(zipped(files), "dataset.zip")) as table:
        first, second = table
        assert (table.count(), first.id, first.claim_image.read()) == (2, "1", png())
    assert (second.tags, second.private, second.where) == (("x, y",), True, "data/train.parquet, row 1")
