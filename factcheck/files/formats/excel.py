"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape as unescape_xml

from factcheck.files.columns import distinct, header_score
from factcheck.files.csv_writer import PROBLEM_COLUMN, unescape
from factcheck.files.folders import Member, check_archive, check_growth
from factcheck.files.formats.sheet import (
    HEADER_SEARCH_ROWS,
    SPREADSHEET_ROWS,
    Record,
    Sheet,
    find_header,
    name_cells,
)
from factcheck.files.rows import FileError

# A cell holds 32,767 characters, so longer text goes on in `evidence_part_2`, `evidence_part_3` and so on.
_CONTINUATION = re.compile(r"(.+)_part_\d+")

warnings.filterwarnings("ignore", module=r"openpyxl\.")  # About styles and extensions, which are not read.


def read(member: Member, resources: ExitStack) -> list[Sheet]:
    """Every visible worksheet that has rows."""
    file = resources.enter_context(member.open_seekable())
    with _damage_explained():
        archive = zipfile.ZipFile(file)
        check_archive(archive)
        parts = archive.infolist()
        check_growth(sum(part.compress_size for part in parts), sum(part.file_size for part in parts))
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    resources.callback(workbook.close)
    notes = []
    if any(name.startswith("xl/media/") for name in archive.namelist()):
        notes.append(
            "Pictures pasted into the workbook are not read. Give each image as a file name or a link."
        )
    visible = [worksheet for worksheet in workbook.worksheets if worksheet.sheet_state == "visible"]
    sheets = [
        sheet for worksheet in visible if (sheet := _read_worksheet(member, worksheet, notes, len(visible)))
    ]
    if not sheets:
        raise FileError("This workbook is empty.")
    return [sheet for sheet in sheets if header_score(sheet.columns)] or sheets[:1]


def _read_worksheet(member: Member, worksheet: Any, notes: list[str], siblings: int) -> Sheet | None:
    worksheet.reset_dimensions()  # Some programs state a size that is too small.
    top = list(islice(_rows(worksheet), HEADER_SEARCH_ROWS))
    if not top:
        return None
    header = find_header([values for _, values in top])
    headings = distinct(top[header][1])
    continued = {
        name: match[1]
        for name in headings
        if (match := _CONTINUATION.fullmatch(name)) and match[1] in headings
    }
    escaped = PROBLEM_COLUMN in headings

    def records() -> Iterator[Record]:
        for line, values in islice(_rows(worksheet), header + 1, None):
            cells = name_cells(headings, list(map(unescape, values)) if escaped else values)
            for name, first in continued.items():
                cells[first] = cells.get(first, "") + cells.pop(name, "")
            yield Record(line, cells)

    return Sheet(
        member=member,
        format="Excel",
        columns=[name for name in headings if name not in continued],
        records=records,
        unit=f"sheet {worksheet.title}, row" if siblings > 1 else "row",
        notes=notes,
    )


def _rows(worksheet: Any) -> Iterator[tuple[int, list[str]]]:
    with _damage_explained():
        for number, cells in enumerate(worksheet.iter_rows(), 1):
            if number > SPREADSHEET_ROWS:
                raise ValueError(number)
            values = [_shown(cell) for cell in cells]
            if any(map(str.strip, values)):
                yield number, values


def _shown(cell: Any) -> str:
    """The cell as its author saw it, where that matters: `007` and `5%`."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape_xml(value)
    if isinstance(value, date | time | timedelta | bool):
        return str(value).removesuffix(" 00:00:00")
    style = cell.number_format or ""
    if style.endswith("%"):
        return f"{value * 100:.10g}%"
    digits = f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value)
    return digits.zfill(len(style)) if not style.strip("0") else digits


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise FileError("This workbook is damaged. Open it in a spreadsheet and save it again.") from error
