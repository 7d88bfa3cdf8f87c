"""Factify 1's columns. It is a training format, so text is written exactly, with no formula escape."""

import csv
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from annotations.exports.options import Options
from annotations.exports.pictures import is_stored
from annotations.exports.rows import Row, Rows
from factcheck.files.csv_writer import open_csv

HEADER = ("Id", "claim_image", "claim", "claim_ocr", "document_image", "document", "document_ocr", "Category")
WHOLE = "factify"


def write(rows: Rows, folder: Path, options: Options) -> None:
    given_ids = set(rows.checks.values_list("external_id", flat=True))
    writers: dict[str, Any] = {}
    with ExitStack() as files:

        def writer(name: str) -> Any:
            if name not in writers:
                writers[name] = csv.writer(files.enter_context(open_csv(folder / f"{name}.csv")))
                writers[name].writerow(HEADER)
            return writers[name]

        for row in rows:
            writer(row.get("split", WHOLE)).writerow(_cells(row, given_ids))
        if not writers:
            writer(WHOLE)


def _cells(row: Row, given_ids: set[str]) -> list[str | None]:
    # There is one column for both ids, and the desk's must not pass for a file's.
    own = str(row["check_id"])
    return [
        row["id"] or (f"check-{own}" if own in given_ids else own),
        row["claim_image"] if is_stored(row["claim_image"]) else None,
        row["claim"],
        row["claim_ocr"],
        row["evidence_image"] if is_stored(row["evidence_image"]) else None,
        row["evidence"],
        row["evidence_ocr"],
        row["label"],
    ]
