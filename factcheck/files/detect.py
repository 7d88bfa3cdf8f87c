"""Tell what a file or folder holds, by its content where the name may mislead."""

import zipfile
from contextlib import ExitStack

import filetype

from factcheck.files import text
from factcheck.files.columns import header_score
from factcheck.files.folders import Archive, Folder, Member
from factcheck.files.formats import delimited, json_items, pictures, whatsapp
from factcheck.files.formats.sheet import Sheet
from factcheck.files.rows import FileError

FORMAT_NAMES = "CSV, TSV, xlsx, JSON, JSON Lines, Parquet or ZIP"
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".jsonl", ".ndjson"}
# In a folder, these are as likely to be notes or metadata as rows.
OTHER_TEXT_SUFFIXES = {".json", ".txt"}
BAD_ROWS_SUFFIX = ".bad-rows.csv"


def read_file(member: Member, resources: ExitStack) -> list[Sheet]:
    with member.open() as file:
        head = file.read(8192)
    if head.startswith(b"PAR1"):
        from factcheck.files.formats import parquet

        return [parquet.read(member, resources)]
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_zip(member, resources)
    if pictures.is_image(member):
        return [pictures.read(member.folder, [member.name])]
    _refuse_other_kinds(head)
    return [_read_text(member)]


def read_folder(folder: Folder, resources: ExitStack) -> list[Sheet]:
    """Every table of claims or evidence in it, such as a dataset's splits; or else its images."""
    members = [Member(folder, name) for name in folder.names()]
    tables = [member for member in members if member.suffix in TABLE_SUFFIXES]
    tables = [member for member in tables if not member.name.endswith(BAD_ROWS_SUFFIX)] or tables
    sheets = [sheet for member in tables for sheet in _read_named(member, resources)]
    others = [sheet for member in members if (sheet := _read_if_rows(member, resources))]
    if known := [sheet for sheet in sheets + others if header_score(sheet.columns)]:
        unknown = [sheet.member.name for sheet in sheets if not header_score(sheet.columns)]
        known[0].notes.extend(f"{name} was left out, as it has no column of claims." for name in unknown)
        return known
    if sheets:
        return sheets
    images = [member.name for member in members if pictures.is_image(member)]
    if not images:
        raise FileError("There is no table, chat or image in here.")
    sheet = pictures.read(folder, images)
    if left_out := [member.name for member in members if not pictures.is_image(member)]:
        sheet.notes.append(
            f"Files left out, as they are not images: {len(left_out):,}, such as {left_out[0]}."
        )
    return [sheet]


def _read_named(member: Member, resources: ExitStack) -> list[Sheet]:
    try:
        return read_file(member, resources)
    except FileError as error:
        raise FileError(f"{member.name}: {error}") from error


def _read_if_rows(member: Member, resources: ExitStack) -> Sheet | None:
    if member.suffix not in OTHER_TEXT_SUFFIXES:
        return None
    with member.open() as file:
        top = file.read(1000).decode("utf-8-sig", "replace").lstrip()
    has_rows = top.startswith("[") if member.suffix == ".json" else whatsapp.is_chat(top)
    if has_rows:
        return _read_named(member, resources)[0]
    try:
        sheet = _read_text(member)
    except FileError:
        return None
    return sheet if header_score(sheet.columns) > 1 else None


def _read_zip(member: Member, resources: ExitStack) -> list[Sheet]:
    archive = resources.enter_context(zipfile.ZipFile(resources.enter_context(member.open_seekable())))
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        from factcheck.files.formats import excel

        return excel.read(member, resources)
    if names & {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}:
        raise FileError("This kind of office document cannot be read. Save the table as xlsx or CSV.")
    if isinstance(member.folder, Archive):
        raise FileError("A ZIP inside a ZIP cannot be read.")
    return read_folder(Archive(archive), resources)


def _refuse_other_kinds(head: bytes) -> None:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(
            "This is an old Office file, or one with a password. Save it as xlsx or CSV, without one."
        )
    # Some signatures are two letters, which a heading may start with too.
    if (b"\0" in head or head.startswith(b"%PDF")) and (kind := filetype.guess(head)):
        if kind.mime.startswith("video/"):
            raise FileError("This is a video. Take a screenshot of the moment that matters.")
        raise FileError(f"This is a {kind.extension.upper()} file. Send a {FORMAT_NAMES} file.")


def _read_text(member: Member) -> Sheet:
    with member.open() as file:
        encoding = text.encoding_of(file)
    sheet = _read_decoded(member, encoding)
    if not encoding.lower().startswith("utf"):
        sheet.notes.append(
            f"The text was read as {encoding}. If any letters look wrong, save the file as UTF-8."
        )
    return sheet


def _read_decoded(member: Member, encoding: str) -> Sheet:
    with text.decode(member.open(), encoding) as file:
        top = file.read(1000).lstrip()
    if not top:
        raise FileError("This file is empty.")
    if whatsapp.is_chat(top):
        return whatsapp.read(member, encoding)
    named_json = member.suffix in (".json", ".jsonl", ".ndjson")
    if top.startswith(("{", "[") if named_json else ('{"', "[{", "{\n", "[\n", "{\r", "[\r")):
        return json_items.read(member, encoding)
    if named_json:
        raise FileError(f"This is not JSON: it starts with {top[:20]!r}, and not with [ or {{.")
    return delimited.read(member, encoding)
