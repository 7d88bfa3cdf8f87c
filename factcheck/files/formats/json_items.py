"""JSON and JSON Lines, one item in memory at a time."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from factcheck.files import text
from factcheck.files.columns import header_score
from factcheck.files.folders import Member
from factcheck.files.formats import label_studio
from factcheck.files.formats.sheet import Record, Sheet, check_rows, check_width
from factcheck.files.rows import FileError

Item = tuple[int, Any, str]  # Its place, its value and its problem.

# Decimals stay as written, since they may be ids. Python and pandas write NaN for an empty cell.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None, strict=False)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_BLOCK = 1 << 20
# Two characters of JSON can become eighty bytes, so an item's length alone does not bound its memory.
MAX_ITEM_VALUES = 5_000_000


def read(member: Member, encoding: str) -> Sheet:
    with text.decode(member.open(), encoding) as file:
        by_line = _is_json_lines(file)

    def items() -> Iterator[Item]:
        with text.decode(member.open(), encoding) as file:
            yield from _line_items(file) if by_line else _document_items(file)

    def records() -> Iterator[Record]:
        return (_record(*item) for item in items())

    # Any item may bring a key that the earlier ones lack.
    columns: dict[str, Any] = {}
    size = tasks = disputed = 0
    for item in items():
        check_rows(size := size + 1)
        columns.update(dict.fromkeys(_record(*item).cells))
        check_width(len(columns))
        if label_studio.is_task(item[1]):
            tasks += 1
            disputed += label_studio.is_disputed(item[1])
    return Sheet(
        member=member,
        format="Label Studio" if tasks else "JSON Lines" if by_line else "JSON",
        columns=list(columns),
        records=records,
        unit="line" if by_line else "item",
        size=size,
        notes=[f"Tasks read without a label, because their annotations disagree: {disputed:,}."]
        if disputed
        else [],
    )


def _record(place: int, value: Any, problem: str) -> Record:
    if label_studio.is_task(value):
        value = label_studio.cells(value)
    if not isinstance(value, dict):
        shown = value if problem else json.dumps(value, ensure_ascii=False)
        return Record(
            place, {"import_text": shown}, problem or 'This is not an object such as {"claim": "…"}.'
        )
    cells = {}
    for key, cell in value.items():
        if isinstance(cell, dict) and "path" not in cell:
            cells.update({text.storable(f"{key}.{name}"): inner for name, inner in cell.items()})
        else:
            cells[text.storable(key)] = cell
    return Record(place, cells, problem)


def _is_json_lines(file: IO[str]) -> bool:
    top = list(islice(filter(str.strip, iter(lambda: file.readline(_BLOCK), "")), 3))
    if not top or top[0].lstrip().startswith("["):
        return False
    starts = [line.startswith("{") and line.strip() != "{" for line in top]
    return len(top) > 1 and starts[0] and any(starts[1:]) and not top[0].rstrip().endswith("[")


def _line_items(file: IO[str]) -> Iterator[Item]:
    for number, line in enumerate(text.lines(file), 1):
        if not (line := line.strip()):
            continue
        _check_values(line, number)
        try:
            yield (
                number,
                _DECODER.decode(line.removesuffix(",")),
                text.NOT_DECODED * text.has_surrogates(line),
            )
        except (ValueError, RecursionError) as error:
            yield number, line, f"This line is not valid JSON: {_why(error)}."


def _document_items(file: IO[str]) -> Iterator[Item]:
    values = (row for value, in_list in _values(file) for row in ([value] if in_list else _unwrap(value)))
    return ((number, value, "") for number, value in enumerate(values, 1))


def _values(file: IO[str]) -> Iterator[tuple[Any, bool]]:
    """The items of a list, or values that follow one another, each with whether it was in a list."""
    buffer, position, lines_before, in_list = "", 0, 0, False
    while True:
        position = _BETWEEN_ITEMS.match(buffer, position).end()  # type: ignore[union-attr]
        if buffer.startswith("]" if in_list else "[", position):
            position, in_list = position + 1, not in_list
            continue
        try:
            value, position = _DECODER.raw_decode(buffer, position)
        except (ValueError, RecursionError) as error:
            pending = len(buffer) - position
            more = file.read(max(_BLOCK, pending)) if pending < text.MAX_ITEM_CHARACTERS else ""
            if not (more or pending or in_list):
                return
            if not more:
                raise _unreadable(error, pending, lines_before) from None
            if text.has_surrogates(more):
                raise FileError("This file mixes encodings. Save it again as UTF-8.") from None
            lines_before += buffer.count("\n", 0, position)
            buffer, position = buffer[position:] + more, 0
            _check_values(buffer, lines_before + 1)
        else:
            yield value, in_list


def _check_values(item: str, line: int) -> None:
    if len(item) > MAX_ITEM_VALUES and sum(map(item.count, ",[{")) > MAX_ITEM_VALUES:
        raise FileError(
            f"This JSON has an item that is broken, or holds millions of values, at line {line:,}. "
            "Save the rows as a plain list, or as JSON Lines."
        )


def _unreadable(error: Exception, pending: int, lines_before: int) -> FileError:
    line = lines_before + getattr(error, "lineno", 1)
    if not pending:
        return FileError(f"This JSON file breaks off at line {line:,}, before the end of its list.")
    if pending >= text.MAX_ITEM_CHARACTERS:
        return FileError(
            f"This JSON has an item that is broken, or longer than {text.MAX_ITEM_CHARACTERS:,} characters, "
            f"at line {line:,}. Save the rows as a plain list, or as JSON Lines."
        )
    return FileError(f"This is not valid JSON at line {line:,}: {_why(error)}.")


def _why(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.lower().removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply, or holds a number that is too long"


def _unwrap(value: Any) -> list[Any]:
    """The rows of `{"results": [...]}`, of pandas' `{"claim": {"0": ...}}`, or the value as one row."""
    if not isinstance(value, dict) or label_studio.is_task(value):
        return [value]
    if value and all(isinstance(cell, dict) and all(map(str.isdecimal, cell)) for cell in value.values()):
        rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for name, column in value.items():
            for key, cell in column.items():
                rows[key][name] = cell
        return list(rows.values())
    if header_score(list(value)):
        return [value]
    lists = [cell for cell in value.values() if isinstance(cell, list) and cell and isinstance(cell[0], dict)]
    return max(lists, key=len, default=[value])
