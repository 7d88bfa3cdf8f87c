"""What does the image say?"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from verifier.concurrency import Pool
from verifier.signals.line_reader import LineReader


@dataclass(frozen=True, slots=True)
class Reading:
    text: str = ""
    note: str = ""  # Why some of the image's text is missing, if it is.


def read_text(
    image: Image.Image, reader: LineReader, languages: tuple[str, ...] | None, pool: Pool
) -> Reading:
    pixels = np.asarray(image)
    boxes = reader.find(pixels, min(1, 480 / (image.width * image.height) ** 0.5))
    lines = pool.map(lambda box: reader.read(pixels, box), sorted(boxes, key=lambda box: box[0, 1]))
    return Reading("\n".join(line.text for line in lines if line.confidence > 0.8 and len(line.text) > 2))
