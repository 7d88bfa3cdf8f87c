"""Puts the lines found in an image into reading order."""

import numpy as np
import regex

from verifier.signals.line_reader import Line

WORD = regex.compile(r"[\p{L}\p{M}]{3}|\p{Han}{2}")
RIGHT_TO_LEFT = regex.compile(r"[\p{Arabic}\p{Hebrew}]")


def as_text(lines: list[Line]) -> str:
    """A blank line separates blocks. Marks that make no word anywhere in the image are noise."""
    if not any(WORD.search(line.text) for line in lines):
        return ""
    blocks: list[list[Line]] = []
    for line in _in_rows(lines):
        above = next((block for block in reversed(blocks) if _continues(block[-1], line)), None)
        if above is None:
            blocks.append([line])
        else:
            above.append(line)
    texts = ("\n".join(line.text for line in block) for block in blocks)
    return "\n\n".join(text for text in texts if sum(map(str.isalnum, text)) > 1)


def _in_rows(lines: list[Line]) -> list[Line]:
    """Top to bottom. Pieces of one line, with no more than a wide space between them, are joined."""
    rows: list[Line] = []
    for line in sorted(lines, key=lambda line: line.left):
        beside = next((n for n, row in enumerate(rows) if _same_row(row, line)), None)
        if beside is None:
            rows.append(line)
            continue
        row = rows[beside]
        pieces = (
            (line.text, row.text) if RIGHT_TO_LEFT.search(row.text + line.text) else (row.text, line.text)
        )
        rows[beside] = Line(
            np.array([row.box[0], line.box[1], line.box[2], row.box[3]]), " ".join(pieces), 1.0
        )
    return sorted(rows, key=lambda line: line.middle)


def _same_row(left: Line, right: Line) -> bool:
    height = min(left.height, right.height)
    return abs(left.middle - right.middle) < height / 2 and abs(right.left - left.right) < height


def _continues(above: Line, below: Line) -> bool:
    small, large = sorted((above.height, below.height))
    aligned = above.left < below.right and below.left < above.right
    return aligned and below.middle - above.middle < 1.8 * large and large < 1.7 * small
