"""The one reader behind import, predict, evaluate, train and match."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from factcheck.config import MB, limits
from factcheck.files import detect
from factcheck.files.columns import FIELDS, LABEL_FIELDS, content_fields, guess_mapping, plain
from factcheck.files.folders import Disk, Member, Upload, read_errors_explained
from factcheck.files.formats import whatsapp
from factcheck.files.formats.sheet import Sheet, check_rows
from factcheck.files.parser import Parser, sample
from factcheck.files.rows import BadRow, FileError, Row
from factcheck.files.text import storable
from factcheck.files.values import label_named


class Table:
    """The rows of a file, in order. Each loop over it starts again from the top."""

    def __init__(self, name: str, sheets: list[Sheet], chosen: Mapping[str, str], library: bool) -> None:
        self._sheets, self._chosen, self._library = sheets, chosen, library
        self.format = sheets[0].format
        # A chat's file is named after the person at the other end.
        self.name = self.format if self.format == whatsapp.FORMAT else storable(name)
        self.columns = list(dict.fromkeys(column for sheet in sheets for column in sheet.columns))
        # What was left out or decided, for the file's owner to see.
        self.notes = list(dict.fromkeys(storable(note) for sheet in sheets for note in sheet.notes))
        self._mappings = [self._map(sheet) for sheet in sheets]
        # The column that each field is read from.
        self.mapping = {field: column for each in reversed(self._mappings) for field, column in each.items()}

    def __iter__(self) -> Iterator[Row | BadRow]:
        self.check_mapping()
        several = len({sheet.member for sheet in self._sheets}) > 1 and self.format != whatsapp.FORMAT
        count = 0
        with read_errors_explained():
            for sheet, mapping in zip(self._sheets, self._mappings, strict=True):
                place = storable(f"{sheet.member.name}, {sheet.unit}") if several else sheet.unit
                parser = Parser(sheet, mapping, library=self._library, place=place)
                for record in sheet.records():
                    check_rows(count := count + 1)
                    yield parser.parse(record)

    def count(self) -> int:
        """The number of rows, good and bad. Refuses a file with too many, before any is used."""
        past_limit = int(min(limits().import_rows, 1e15)) + 1
        with read_errors_explained():
            total = sum(
                sheet.size or sum(1 for _ in islice(sheet.records(), past_limit)) for sheet in self._sheets
            )
        check_rows(total)
        return total

    def head(self, rows: int) -> list[dict[str, object]]:
        """The first cells as they came, which need no mapping."""
        with read_errors_explained():
            return [record.cells for record in islice(self._sheets[0].records(), rows)]

    def check_mapping(self) -> None:
        """Raise FileError unless it is clear where each row's content is."""
        columns = ", ".join(column[:40] for column in self.columns[:20]) or "none"
        for field, column in self._chosen.items():
            if field not in FIELDS:
                raise FileError(f"There is no field called {field}. The fields are {', '.join(FIELDS)}.")
            if column and column not in self.columns:
                raise FileError(f"There is no column called {column}. The columns are: {columns}.")
        for sheet, mapping in zip(self._sheets, self._mappings, strict=True):
            if sheet.size != 0 and not mapping.keys() & content_fields(library=self._library):
                field = content_fields(library=self._library)[0]
                raise FileError(
                    f"No column holds the {field}. Name one “{field}” or “{field}_image” in the first row. "
                    f"The columns are: {columns}."
                )
            for field, column in mapping.items():
                twins = [c for c in sheet.columns if plain(c.partition(" (column ")[0]) == plain(column)]
                if len(twins) > 1 and field not in self._chosen:
                    raise FileError(f"Two columns are called {column}. Rename or remove one of them.")

    def _map(self, sheet: Sheet) -> dict[str, str]:
        chosen = {
            field: column for field, column in self._chosen.items() if column in sheet.columns or not column
        }
        free = [column for column in sheet.columns if column not in chosen.values()]
        guessed = guess_mapping(free, library=self._library)
        if "label" not in chosen and _is_topic(sheet, guessed):
            self.notes.append(f"The column {guessed.pop('label')} holds no labels, and was left out.")
        return {field: column for field, column in (guessed | chosen).items() if column and field in FIELDS}


@contextmanager
def open_table(
    path: Path,
    *,
    mapping: Mapping[str, str] | None = None,
    library: bool = False,
    labels: bool = True,
    uploaded_as: str | None = None,
) -> Iterator[Table]:
    """Open a file or folder, or raise FileError.

    `mapping` corrects the guessed column of any field, and an empty name leaves that field out.
    A `library` row needs no claim. Without `labels`, their columns are not read. A file that came
    over the web must give the name that it was `uploaded_as`, and can then name no other file here.
    """
    chosen = dict(mapping or {}) | ({} if labels else dict.fromkeys(LABEL_FIELDS, ""))
    with ExitStack() as resources:
        with read_errors_explained():
            if uploaded_as is not None:
                check_upload_size(path.stat().st_size)
                sheets = detect.read_file(Member(Upload(path, uploaded_as), uploaded_as), resources)
            elif path.is_dir():
                sheets = detect.read_folder(Disk(path), resources)
            elif path.exists() and not path.is_file():
                raise FileError("A pipe or device cannot be read. Save the rows to a file first.")
            else:
                sheets = detect.read_file(Member(Disk(path.parent), path.name), resources)
            table = Table(uploaded_as or path.resolve().name, sheets, chosen, library)
        yield table


def check_upload_size(size: int) -> None:
    if refusal := limits().refusal("import_mb", size / MB, "This file"):
        raise FileError(refusal)


def _is_topic(sheet: Sheet, guessed: dict[str, str]) -> bool:
    """`Category` is the label in Factify's files, and the topic in a newsroom's own."""
    if plain(guessed.get("label", "")) != "category" or plain(guessed.get("evidence", "")) == "document":
        return False
    words = sample(sheet, guessed["label"])
    return bool(words) and not any(map(label_named, words))
