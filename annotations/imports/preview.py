"""What an uploaded file would give under a mapping, before anything is added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from annotations.imports.drafts import refusal
from annotations.imports.services import opened
from factcheck.claims.models import Import
from factcheck.files.csv_writer import cell_text
from factcheck.files.rows import BadRow, FileError, Row
from factcheck.files.values import label_named, quoted, word_of

ROWS = 8
CHARACTERS = 300


@dataclass(slots=True, kw_only=True)
class Preview:
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    cells: list[list[str]] = field(default_factory=list)  # The first rows as they came, by `columns`.
    rows: list[dict[str, str]] = field(default_factory=list)  # The same as they would be read.
    error: str = ""  # Why the import could not start.


def preview_of(record: Import, mapping: Mapping[str, str] | None = None) -> Preview:
    preview = Preview()
    try:
        with opened(record, mapping) as table:
            preview.columns, preview.mapping, preview.notes = table.columns, table.mapping, table.notes
            preview.cells = [
                [_short(row.get(column)) for column in table.columns] for row in table.head(ROWS)
            ]
            preview.rows = [_as_read(row) for row in islice(table, ROWS)]
    except FileError as error:
        preview.error = cell_text(str(error))
    return preview


def first_preview(record: Import) -> Preview:
    """A `label` of the file's own, such as "fake", would fail every row. The page starts without it."""
    preview = preview_of(record)
    column = preview.mapping.get("label")
    if column not in preview.columns:
        return preview
    words = [word for cells in preview.cells if (word := word_of(cells[preview.columns.index(column)]))]
    if not words or any(map(label_named, words)):
        return preview
    preview = preview_of(record, record.mapping | {"label": ""})
    note = (
        f"The column {column} is left out, because {quoted(words[0])} is not one of the desk’s labels. "
        "To keep its words, choose it for Tags under More fields."
    )
    preview.notes = [*preview.notes, note]
    return preview


def _as_read(row: Row | BadRow) -> dict[str, str]:
    if isinstance(row, Row) and (cause := refusal(row)):
        row = row.failed(cause)
    if isinstance(row, BadRow):
        return {"where": row.where, "id": _short(row.id), "problem": row.cause}
    fields = {
        "where": row.where,
        "id": row.id,
        "claim": row.claim,
        "claim_image": row.claim_image and row.claim_image.name,
        "evidence": row.evidence,
        "evidence_image": row.evidence_image and row.evidence_image.name,
        "label": row.label or row.text_relation,
        "caption_label": row.caption_label,
    }
    return {name: _short(value) for name, value in fields.items()}


def _short(value: object) -> str:
    text = "(image)" if isinstance(value, bytes | dict) else cell_text(value)
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]}…"
