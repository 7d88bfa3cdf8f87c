"""CSV that a spreadsheet can open without running any of it."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from factcheck.files.text import storable

# The two columns that a file of bad rows adds to those of the file that it came from.
LINE_COLUMN = "import_line"
PROBLEM_COLUMN = "import_problem"

# Text that already has apostrophes before a formula gets one more, or `unescape` could not tell.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"'*-[0-9]+(?:\.[0-9]+)?")


def _needs_escape(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)


def escape(text: str) -> str:
    return f"'{text}" if _needs_escape(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_escape(text) else text


def is_escaped(columns: Collection[str]) -> bool:
    """Whether these are the columns of our own `csv` export or bad rows. Others' apostrophes are text."""
    return PROBLEM_COLUMN in columns or ("check_id" in columns and "evidence" in columns)


def open_csv(path: Path, *, bom: bool = False) -> IO[str]:
    """Excel needs the byte-order mark to read UTF-8, and many scripts trip over it."""
    return path.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="")


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return storable(value)
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | dict):
        return storable(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


class CsvWriter:
    """Writes the header at once. None is an empty cell; truth values, lists and dicts are JSON."""

    def __init__(self, file: IO[str], columns: Sequence[str]) -> None:
        self._writer = csv.writer(file)
        self.write(columns)

    def write(self, values: Iterable[Any]) -> None:
        self._writer.writerow([escape(cell_text(value)) for value in values])
