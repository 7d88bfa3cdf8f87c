"""The file of bad rows, which can be fixed and sent again as it is."""

import base64
from collections.abc import Sequence
from typing import IO, Any

from factcheck.files.csv_writer import LINE_COLUMN, PROBLEM_COLUMN, CsvWriter
from factcheck.files.rows import BadRow


class BadRowsWriter:
    def __init__(self, file: IO[str], columns: Sequence[str]) -> None:
        self._known = set(columns)
        self._columns = [column for column in columns if column not in (LINE_COLUMN, PROBLEM_COLUMN)]
        # Ours come first, so that a row with too many cells can keep them all.
        self._writer = CsvWriter(file, [LINE_COLUMN, PROBLEM_COLUMN, *self._columns])

    def write(self, row: BadRow) -> None:
        cells = [row.cells.get(column) for column in self._columns]
        cells += [cell for column, cell in row.cells.items() if column not in self._known]
        self._writer.write([row.line if row.unit == "line" else row.where, row.cause, *map(_writable, cells)])


def _writable(cell: Any) -> Any:
    if isinstance(cell, dict) and "path" in cell:
        cell = cell.get("bytes") or cell["path"]
    return f"data:;base64,{base64.b64encode(cell).decode()}" if isinstance(cell, bytes) else cell
