"""What does the image say? Stray marks are dropped, and so is text in a script that cannot be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from PIL import Image

from verifier.concurrency import Pool
from verifier.signals import tesseract
from verifier.signals.layout import as_text
from verifier.signals.line_reader import Line, LineReader, box_size, cut_out

# Text is first looked for in a copy with the area of a square this wide, but no smaller than LEAST_SCALE.
FIRST_LOOK = 320
LEAST_SCALE = 0.4
SCREENSHOT_SCALE = 0.7
# Lines thinner than this, in the pixels of the copy, break up or run together.
THIN_LINE = 13
CLOSEST_LOOK = 1400
MOST_LINES = 400
CONFIDENT = 0.85
OTHER_SCRIPT = regex.compile(r"(?![\p{Latin}\p{Han}\p{Greek}])\p{L}")
LETTER = regex.compile(r"[\p{L}\p{M}\p{N}]")
HAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


@dataclass(frozen=True, slots=True)
class Reading:
    text: str = ""
    note: str = ""  # Why some of the image's text is missing, if it is.


class TextReader:
    def __init__(self, lines: LineReader, pool: Pool, languages: Sequence[str] | None) -> None:
        self._lines = lines
        self._pool = pool
        self._chosen = languages

    @cached_property
    def _installed(self) -> list[str]:
        return tesseract.installed_languages()

    def __call__(self, image: Image.Image) -> Reading:
        pixels = np.asarray(image)
        boxes = sorted(self._find(pixels), key=lambda box: -box_size(box)[0])
        lines = self._pool.map(lambda box: self._lines.read(pixels, box), boxes[:MOST_LINES])
        if _another_script(lines):
            lines = self._read_again(pixels, lines)
        note = self._advice() if _another_script(lines) else ""
        if len(boxes) > MOST_LINES:
            note = f"Only the {MOST_LINES} longest lines of text in the image were read."
        return Reading(as_text([line for line in lines if _is_read(line)]), note)

    def _find(self, pixels: np.ndarray) -> list[np.ndarray]:
        side = (pixels.shape[0] * pixels.shape[1]) ** 0.5
        scale = min(1.0, max(FIRST_LOOK / side, SCREENSHOT_SCALE if _is_flat(pixels) else LEAST_SCALE))
        scale = min(scale, CLOSEST_LOOK / side)
        boxes = self._lines.find(pixels, scale)
        sizes = [box_size(box) for box in boxes]
        thin = sum(width for width, height in sizes if height * scale < THIN_LINE)
        # One thin line is a watermark or a photo credit. More is small print, and worth a closer look.
        if thin > pixels.shape[1] / 2 and thin > sum(width for width, _ in sizes) / 4:
            return self._lines.find(pixels, min(2.5 * scale, 1.5, CLOSEST_LOOK / side))
        return boxes

    def _read_again(self, pixels: np.ndarray, lines: list[Line]) -> list[Line]:
        languages = [code for code in self._chosen or tesseract.USUAL if code in self._installed]
        if not languages:
            return lines
        # English is added for the names and numbers that turn up inside lines of any script.
        languages += ["eng"] * ("eng" in self._installed and "eng" not in languages)
        found = tesseract.read_strips([cut_out(pixels, line.box, margin=0.1) for line in lines], languages)
        return [
            Line(line.box, text, 1.0) if len(OTHER_SCRIPT.findall(text)) >= 2 else line
            for line, text in zip(lines, found, strict=True)
        ]

    def _advice(self) -> str:
        missing = [code for code in self._chosen or () if code not in self._installed]
        packs = " ".join(f"tesseract-ocr-{code}" for code in missing)
        if missing:
            return f"Some text in the image could not be read. Install Tesseract's languages: {packs}."
        return (
            "Some text in the image could not be read. Type it in or, if it is in a script other than Latin, "
            "Greek, Chinese or Japanese, install Tesseract with that language (such as tesseract-ocr-hin for "
            "Hindi) and name it in FACTCHECK_OCR_LANGUAGES."
        )


def _is_flat(pixels: np.ndarray) -> bool:
    """Screenshots are mostly plain colour, and their print can be too small to show at first look."""
    sample = pixels[::8, ::8, 1]
    return sample.shape[1] > 1 and bool((sample[:, 1:] == sample[:, :-1]).mean() > 0.7)


def _is_read(line: Line) -> bool:
    """Given a script that it does not know, the network skips most letters and is sure of the rest."""
    width, height = box_size(line.box)
    letters = len(LETTER.findall(line.text)) + len(HAN.findall(line.text))
    return line.confidence >= CONFIDENT and letters >= max(1, 0.6 * max(width, height) / min(width, height))


def _another_script(lines: list[Line]) -> bool:
    """Whether much of what is plainly a line of print went unread. Blurred signs in a photo are not."""
    lengths = [
        (line, width / height) for line in lines for width, height in [box_size(line.box)] if height >= 14
    ]
    unread = sum(length for line, length in lengths if length >= 3 and not _is_read(line))
    return unread >= 6 and unread >= sum(length for _, length in lengths) / 5
