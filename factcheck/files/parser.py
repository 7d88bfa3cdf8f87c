"""Turn a sheet's cells into rows."""

import base64
import hashlib
import re
from collections.abc import Callable
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

from factcheck.config import limits
from factcheck.files import values
from factcheck.files.columns import content_fields
from factcheck.files.csv_writer import cell_text
from factcheck.files.folders import check_image_size
from factcheck.files.formats.sheet import Record, Sheet
from factcheck.files.rows import BadRow, ImageFile, ImageLink, Row, RowImage
from verifier.labels import CaptionLabel, Label, TextRelation

SAMPLE_ROWS = 200
_LABELS = ("label", "text_relation", "caption_label")
_LABEL_STUDIO_FILE = "/data/local-files/?d="
_SCHEME = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


def sample(sheet: Sheet, column: str) -> list[str]:
    """The values near the top of a column."""
    cells = (cell_text(record.cells.get(column)) for record in islice(sheet.records(), SAMPLE_ROWS))
    return list(filter(None, map(values.word_of, cells)))


class Parser:
    def __init__(self, sheet: Sheet, mapping: dict[str, str], *, library: bool, place: str) -> None:
        self.sheet, self.mapping, self.library, self.place = sheet, mapping, library, place
        self._content = content_fields(library=library)
        self._file_image = lru_cache(maxsize=1024)(self._find_image)
        readers: dict[str, Callable[[Any], Any]] = {
            "id": values.text_of,
            "claim": _limited("claim_characters", "The claim"),
            "evidence": _limited("evidence_characters", "The evidence"),
            "claim_ocr": lambda value: values.text_of(value) or None,
            "evidence_ocr": lambda value: values.text_of(value) or None,
            "claim_image": self._image,
            "evidence_image": self._image,
            "source_url": values.link_of,
            "evidence_url": values.link_of,
            "evidence_date": self._date,
            "image_relation": values.image_relation_of,
            "tags": values.tags_of,
            "private": values.truth_of,
        } | dict.fromkeys(_LABELS, values.label_of)
        self._readers = [
            (field, column, readers.get(field, values.text_of)) for field, column in mapping.items()
        ]

    def parse(self, record: Record) -> Row | BadRow:
        fields: dict[str, Any] = {}
        problems = [record.problem] if record.problem else []
        for field, column, read in self._readers:
            try:
                fields[field] = read(record.cells.get(column))
            except ValueError as error:
                problems.append(f"{column}: {error}")
        labels = [label for field in _LABELS if (label := fields.pop(field, None))]
        row = Row(line=record.line, unit=self.place, cells=record.cells, **fields)
        self._set_labels(row, labels)
        if "check_id" in row.cells and not row.claim_image:
            row.caption_label = None  # An export without its images. The rest of the row still holds.
        if cause := record.problem or " ".join(problems) or self._what_is_missing(row):
            return row.failed(cause)
        return row

    def _what_is_missing(self, row: Row) -> str:
        if not any(getattr(row, field) for field in self._content):
            return f"This row has no {'evidence' if self.library else 'claim'}: neither text nor an image."
        if row.text_relation and not (row.evidence or row.evidence_image):
            return f"The label {row.label or row.text_relation} is about evidence, and this row has none."
        if row.caption_label and not (row.claim and row.claim_image):
            return f"The label {row.caption_label} needs a claim with both text and an image."
        return ""

    def _set_labels(self, row: Row, labels: list[values.AnyLabel]) -> None:
        # Last to first, so that `label` overrules the columns that an export derives from it.
        for label in reversed(labels):
            if isinstance(label, CaptionLabel):
                row.caption_label = label
            elif isinstance(label, TextRelation):
                row.label, row.text_relation = None, label
            else:
                row.label = None if label is Label.REFUTE and self._holds_text_relations else label
                row.text_relation = label.text_relation

    @cached_property
    def _holds_text_relations(self) -> bool:
        """Whether this sheet's `refute` goes with `support` and `insufficient`, and not with the five."""
        words = sample(self.sheet, self.mapping["label"]) if "label" in self.mapping else ["refute"]
        kinds = {type(label) for word in words if (label := values.label_named(word)) is not Label.REFUTE}
        return Label not in kinds and (TextRelation in kinds or "refute" in words)

    def _date(self, value: Any) -> date | None:
        word = values.word_of(value)
        return values.date_of(word, day_first=self._day_first if values.is_ambiguous_date(word) else None)

    @cached_property
    def _day_first(self) -> bool | None:
        column = self.mapping["evidence_date"]
        return values.day_comes_first(
            cell_text(record.cells.get(column)).strip() for record in self.sheet.records()
        )

    def _image(self, value: Any) -> RowImage | None:
        if isinstance(value, dict):  # As Hugging Face stores one.
            if isinstance(value.get("bytes"), bytes) and value["bytes"]:
                return _embedded(value["bytes"], values.text_of(value.get("path"))[-100:])
            value = value.get("path")
        if isinstance(value, bytes):
            return _embedded(value)
        if not (name := values.word_of(value)):
            return None
        if name.startswith("data:"):
            try:
                data = base64.b64decode(name.partition(",")[2])
            except ValueError:
                raise ValueError("The image in this cell is not valid base64.") from None
            return _embedded(data)
        if _SCHEME.match(name):
            return ImageLink(values.link_of(name))
        if len(name) > 1000:
            raise ValueError(f"{values.quoted(name)} should be the path of an image, or a link to one.")
        return self._file_image(name)

    def _find_image(self, name: str) -> ImageFile:
        if name.startswith(_LABEL_STUDIO_FILE):
            name = values.text_of(unquote(name.removeprefix(_LABEL_STUDIO_FILE)))
        return self.sheet.member.folder.image(name, beside=self.sheet.member.name)


def _embedded(data: bytes, path: str = "") -> ImageFile | None:
    check_image_size(len(data), "in this cell")
    name = f"{path or 'image'} (embedded, {hashlib.sha256(data).hexdigest()[:32]})"
    return ImageFile(name, len(data), lambda: data) if data else None


def _limited(limit: str, what: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        text = values.text_of(value)
        if refusal := limits().refusal(limit, len(text), what):
            raise ValueError(refusal)
        return "" if text.isspace() else text

    return read
