"""What every format is read into: named cells, not yet understood."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from factcheck.config import limits
from factcheck.files.columns import header_score
from factcheck.files.folders import Member
from factcheck.files.rows import FileError

HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 2_000
SPREADSHEET_ROWS = 1_048_576  # No spreadsheet has more, full or empty.


class Record(NamedTuple):
    line: int
    cells: dict[str, Any]
    problem: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    member: Member
    format: str
    columns: list[str]
    records: Callable[[], Iterator[Record]]  # Each call starts from the top.
    unit: str = "line"  # What `Record.line` counts.
    size: int | None = None  # The number of records, where it is known without reading them.
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_width(len(self.columns))


def check_rows(count: int) -> None:
    if refusal := limits().refusal("import_rows", count, "This file"):
        raise FileError(refusal)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise FileError(f"This file has more than {MAX_COLUMNS:,} columns. Remove those that are not needed.")


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The index of the row that names the columns, below any title."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise FileError("This file is empty.")
    scores = [header_score(row[:MAX_COLUMNS]) for row in rows]
    if any(scores):
        return max(range(len(rows)), key=lambda index: (scores[index], filled[index], -index))
    usual = max(Counter(filter(None, filled)).items(), key=lambda item: item[::-1])[0]
    return next(index for index, count in enumerate(filled) if count >= usual)


def name_cells(columns: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    """Cells past the last heading are kept, by their position."""
    cells = dict(zip(columns, values, strict=False))
    for position in range(len(columns), len(values)):
        if values[position] is not None and str(values[position]).strip():
            cells[f"column {position + 1}"] = values[position]
    return cells
