"""Text from bytes, and text that both databases can store."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from factcheck.files.rows import FileError

# No line, cell or JSON item is held in memory past this. It leaves room for an embedded image.
MAX_ITEM_CHARACTERS = 64_000_000
# More than a spreadsheet can leave below a table. A small ZIP can hold billions.
MAX_BLANK_LINES = 1_100_000
NOT_DECODED = "Some characters here are not in the same encoding as the rest of the file. Type them again."

_SAMPLE = 1 << 16
_SURROGATE = re.compile("[\ud800-\udfff]")


def encoding_of(file: IO[bytes]) -> str:
    sample = _sample(file)
    # One stray byte in UTF-8 must fail its own row, and not garble every other.
    beyond_ascii = re.findall(r"[^\0-\x7f]", sample.decode(errors="replace"))
    if not sample or 0 < len(beyond_ascii) >= 2 * beyond_ascii.count("\ufffd"):
        return "utf-8-sig"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"] or "utf-8-sig"


def _sample(file: IO[bytes]) -> bytes:
    """The first lines that are not plain ASCII, which tells nothing however much of it there is."""
    sample = b""
    while len(sample) < _SAMPLE and (block := file.read(_SAMPLE) + file.readline(_SAMPLE)):
        if b"\0" in block:  # Perhaps UTF-16, which cannot be split into lines yet.
            sample += block
        elif not block.isascii():
            sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return sample


def decode(file: IO[bytes], encoding: str) -> IO[str]:
    """Bytes that do not fit the encoding become surrogates, so that only their row fails."""
    return io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")


def lines(file: IO[str]) -> Iterator[str]:
    blank = 0
    for number, line in enumerate(iter(partial(file.readline, MAX_ITEM_CHARACTERS), ""), 1):
        blank = 0 if line.strip(" ,;\t\r\n") else blank + 1
        if blank > MAX_BLANK_LINES:
            raise FileError(f"This file has more than {MAX_BLANK_LINES:,} empty lines in a row.")
        if len(line) >= MAX_ITEM_CHARACTERS:
            raise FileError(f"Line {number} is longer than {MAX_ITEM_CHARACTERS:,} characters.")
        yield line


def has_surrogates(text: str) -> bool:
    return not text.isascii() and bool(_SURROGATE.search(text))


def storable(text: str) -> str:
    """Drop NUL, which PostgreSQL refuses, and replace half emoji, which UTF-8 cannot hold."""
    if "\0" in text:
        text = text.replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
