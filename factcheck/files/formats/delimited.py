"""CSV and its relatives, whatever their separator."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from factcheck.files import text
from factcheck.files.columns import distinct, header_score
from factcheck.files.csv_writer import is_escaped, unescape
from factcheck.files.folders import Member
from factcheck.files.formats.sheet import HEADER_SEARCH_ROWS, Record, Sheet, find_header, name_cells
from factcheck.files.rows import FileError

SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"
BROKEN_QUOTES = (
    "A quoted cell does not end where it should. Close it, and write each quotation mark inside it twice."
)
# Each broken row has the lines after it read again. Unbounded, a file of them would take quadratic time.
REREADINGS, SPARE_CHARACTERS = 10, 1_000_000

csv.field_size_limit(text.MAX_ITEM_CHARACTERS)


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    spaced: bool  # Whether a space follows each separator.
    headings: list[str]
    skip: int  # Lines down to the end of the header.


def read(member: Member, encoding: str) -> Sheet:
    with text.decode(member.open(), encoding) as file:
        top = [line[:100_000] for line in islice(text.lines(file), HEADER_SEARCH_ROWS)]
    layout = _find_layout(top)
    escaped = is_escaped(layout.headings)
    columns = distinct(text.storable(unescape(name) if escaped else name) for name in layout.headings)

    def records() -> Iterator[Record]:
        with text.decode(member.open(), encoding) as file:
            for line, values, problem in _split(islice(text.lines(file), layout.skip, None), layout):
                if not any(map(str.strip, values)) or _is_fence(values) or _is_header(values, layout):
                    continue
                cells = name_cells(columns, list(map(unescape, values)) if escaped else values)
                if len(cells) > len(columns) and not problem:
                    problem = (
                        f"This row has {len(values)} cells, and the header has {len(columns)}. "
                        f"Put quotation marks around any text that holds {layout.separator!r}."
                    )
                if any(map(text.has_surrogates, values)):
                    problem = text.NOT_DECODED
                yield Record(line, cells, problem)

    return Sheet(
        member=member, format="TSV" if layout.separator == "\t" else "CSV", columns=columns, records=records
    )


def _find_layout(top: list[str]) -> Layout:
    layouts = [_layout_with(separator, top) for separator in SEPARATORS]
    best = max(layouts, key=lambda layout: (header_score(layout.headings), len(layout.headings)))
    if len(best.headings) == 1:
        return Layout(NO_SEPARATOR, False, best.headings, best.skip)
    return best


def _layout_with(separator: str, top: list[str]) -> Layout:
    reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
    rows = [(row, reader.line_num) for row in reader]
    headings, end = (
        rows[find_header([row for row, _ in rows])] if any(any(row) for row, _ in rows) else ([], 0)
    )
    spaced = 0 < top[end - 1].count(f"{separator} ") >= len(headings) - 1 if top else False
    return Layout(separator, spaced, headings, end)


def _split(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, cells and problem. One stray quotation mark costs one row, not the rest."""
    source = iter(lines)
    spare = SPARE_CHARACTERS
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        nonlocal spare
        while line := put_back.popleft() if (again := bool(put_back)) else next(source, ""):
            spare += len(line) * (-1 if again else REREADINGS)
            if spare < 0:
                raise FileError(
                    f"From line {number:,} on, the quotation marks do not pair up. {BROKEN_QUOTES}"
                )
            taken.append(line)
            yield line

    number, width, adrift = layout.skip + 1, len(layout.headings), False
    while True:
        try:
            for values in csv.reader(
                feed(), delimiter=layout.separator, skipinitialspace=layout.spaced, strict=True
            ):
                # Until a whole row turns up, these may be pieces of the broken cell.
                adrift = adrift and len(values) != width
                yield (
                    number,
                    values,
                    "This line seems to belong to the broken cell above it." if adrift else "",
                )
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first = taken[0]
            put_back.extendleft(reversed(taken[1:]))
            taken.clear()
            # Many programs quote nothing, and a claim may well begin with a quotation.
            values = first.rstrip("\r\n").split(layout.separator)
            adrift = len(values) != width or any(value.count('"') % 2 for value in values)
            yield number, values, BROKEN_QUOTES if adrift else ""
            number += 1


def _is_header(values: list[str], layout: Layout) -> bool:
    """Files that were joined end to end repeat it."""
    return len(values) > 1 and values == layout.headings


def _is_fence(values: list[str]) -> bool:
    return len(values) == 1 and values[0].strip() == "```"
