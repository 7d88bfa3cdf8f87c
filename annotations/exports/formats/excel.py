"""A workbook in which all text is stored as text, so that none of it runs as a formula."""

import re
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from annotations.exports.options import Options
from annotations.exports.rows import Rows
from factcheck.files.csv_writer import cell_text

MAX_ROWS = 1_048_575
MAX_CELL = 32_767  # In UTF-16 units.
WIDE = ("claim", "evidence", "marked_sentences", "prediction_passage")
# What XML cannot hold or would change, and text that would be mistaken for the escape of it.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(rows: Rows, folder: Path, options: Options) -> None:
    if len(rows.ids) > MAX_ROWS:
        raise ValidationError(f"A worksheet holds {MAX_ROWS:,} rows. Filter the checks, or choose csv.")
    # The header needs to know how many cells the longest text of each column takes.
    spans = dict.fromkeys(rows.columns, 1)
    for row in rows:
        for name, value in row.items():
            if value and isinstance(value, str | list):
                spans[name] = max(spans[name], len(_parts(cell_text(value))))
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Checks")
    _write_header(sheet, spans)
    for row in rows:
        sheet.append([cell for name, value in row.items() for cell in _cells(sheet, value, spans[name])])
    workbook.save(folder / "checks.xlsx")


def _write_header(sheet: Any, spans: dict[str, int]) -> None:
    names = [f"{name}_part_{n + 1}" if n else name for name, span in spans.items() for n in range(span)]
    cells = [WriteOnlyCell(sheet, name) for name in names]
    for number, (name, cell) in enumerate(zip(names, cells, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = 60 if name in WIDE else 22
        cell.font = Font(bold=True)
    sheet.freeze_panes = "A2"
    sheet.append(cells)


def _cells(sheet: Any, value: Any, span: int) -> list[Any]:
    if not isinstance(value, str | list):
        cells = [value]
    else:
        cells = [WriteOnlyCell(sheet, part) for part in _parts(cell_text(value) if value else "")]
        for cell in cells:
            cell.data_type = "s"
    if len(cells) > span:
        raise ValidationError("A check changed while the workbook was written. Export it again.")
    return cells + [None] * (span - len(cells))


def _parts(text: str) -> list[str]:
    parts, size = [], MAX_CELL
    while text:
        part = _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text[:size])
        if len(part.encode("utf-16-le")) > 2 * MAX_CELL:
            size //= 2
        else:
            parts.append(part)
            text = text[size:]
    return parts
