from pathlib import Path

import orjson

from annotations.exports.options import Options
from annotations.exports.rows import Rows

# Valid inside JSON text, but `str.splitlines` and its like would break the row there.
_LINE_BREAKS = {character.encode(): f"\\u{ord(character):04x}".encode() for character in "\x85\u2028\u2029"}


def write(rows: Rows, folder: Path, options: Options) -> None:
    with (folder / "checks.jsonl").open("wb", buffering=1 << 20) as file:
        for row in rows:
            line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            if not line.isascii():
                for character, escaped in _LINE_BREAKS.items():
                    line = line.replace(character, escaped)
            file.write(line)
