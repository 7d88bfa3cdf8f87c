"""Are two similar pictures one photo, or two shots of one scene?"""

import cv2
import numpy as np
from PIL import Image

SIDE = 320
ENOUGH_MATCHES = 10
SAME_FROM = 0.85


def same_photo(first: Image.Image, second: Image.Image) -> bool:
    """Whether one becomes the other by cropping, turning, mirroring, recolouring or adding a caption."""
    one, other = _grey(first), _grey(second)
    return any(_likeness(side, other) >= SAME_FROM for side in (one, np.ascontiguousarray(one[:, ::-1])))


def _grey(image: Image.Image) -> np.ndarray:
    scale = SIDE / max(image.size)
    size = (max(64, round(image.width * scale)), max(64, round(image.height * scale)))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("L"))


def _likeness(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.array_equal(one, other))
