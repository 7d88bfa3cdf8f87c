"""Open a file of rows."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from factcheck.files.rows import BadRow, ImageFile, Row
from verifier.labels import CaptionLabel, Label, TextRelation

NAMES = {"document": "evidence", "document_image": "evidence_image", "category": "label"}


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path

    def __iter__(self) -> Iterator[Row | BadRow]:
        csv.field_size_limit(2**30)
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file)
            for cells in reader:
                values = {NAMES.get(k.lower(), k.lower()): v for k, v in cells.items()}
                row = Row(line=reader.line_num, cells=cells, id=values.get("id", ""))
                row.claim, row.evidence = values.get("claim", ""), values.get("evidence", "")
                row.claim_ocr = values.get("claim_ocr") or None
                row.group = values.get("group", "")
                for name in ("claim_image", "evidence_image"):
                    if value := values.get(name):
                        setattr(row, name, ImageFile(value, (self.path.parent / value).read_bytes))
                label = values.get("label")
                if label in list(Label):
                    row.label = Label(label)
                    row.text_relation = row.label.text_relation
                elif label in list(TextRelation):
                    row.text_relation = TextRelation(label)
                elif label in list(CaptionLabel):
                    row.caption_label = CaptionLabel(label)
                yield row


@contextmanager
def open_table(path: Path) -> Iterator[Table]:
    yield Table(path)
