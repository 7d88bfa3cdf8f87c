"""Are two similar pictures one photo, or two shots of one scene?"""

from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from verifier.concurrency import Memo
from verifier.picture import Picture

SIDE = 384
ENOUGH_MATCHES = 8
TILE = 32
TILE_AGREES = 0.75
SAME_FROM = 0.6


class Sketch:
    """A small grey copy of a picture. What is worked out from it alone is worked out once."""

    def __init__(self, grey: np.ndarray) -> None:
        self.grey = grey
        self.corners, self.looks = cv2.ORB.create(500, fastThreshold=8).detectAndCompute(grey, None)
        self.is_mostly_blank = bool((np.abs(grey - np.median(grey)) <= 2).mean() > 0.5)

    @cached_property
    def mirrored(self) -> "Sketch":
        return Sketch(np.ascontiguousarray(self.grey[:, ::-1]))


# A photo that is going round meets the same few others in every search.
_sketches: Memo[Sketch] = Memo(100)
_verdicts: Memo[bool] = Memo(20_000)


def same_photo(first: Picture, second: Picture) -> bool:
    """Whether one becomes the other by cropping, turning, mirroring, recolouring or adding a caption."""

    def compare() -> bool:
        one, other = _sketch(first), _sketch(second)
        return _likeness(one, other) >= SAME_FROM or _likeness(one.mirrored, other) >= SAME_FROM

    return first.key == second.key or _verdicts.get((first.key, second.key), compare)


def _sketch(picture: Picture) -> Sketch:
    return _sketches.get(picture.key, lambda: Sketch(_grey(picture.image)))


def _grey(image: Image.Image) -> np.ndarray:
    scale = SIDE / max(image.size)
    size = (max(2 * TILE, round(image.width * scale)), max(2 * TILE, round(image.height * scale)))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("L"))


def _likeness(one: Sketch, other: Sketch) -> float:
    """The share of detailed tiles that agree once `one` is laid over `other`. A moved camera shifts many."""
    height, width = other.grey.shape
    placement = _placement(one, other)
    if placement is None:
        placement = np.array([[width / one.grey.shape[1], 0, 0], [0, height / one.grey.shape[0], 0]])
    laid = cv2.warpAffine(one.grey, placement, (width, height), borderMode=cv2.BORDER_REPLICATE)
    covered = _tiles(cv2.warpAffine(np.ones_like(one.grey), placement, (width, height))).all(axis=1)
    a, b = (_tiles(_detail(grey))[covered] for grey in (laid, other.grey))
    if one.is_mostly_blank and other.is_mostly_blank:
        a, b = _without_stripes(a), _without_stripes(b)
    detailed = (a.std(axis=1) > 1) & (b.std(axis=1) > 1)
    a, b = a[detailed], b[detailed]
    agreement = (a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return float((agreement > TILE_AGREES).mean()) if len(agreement) else 0.0


def _without_stripes(tiles: np.ndarray) -> np.ndarray:
    """In two screenshots from one app, the lines of print lie on each other whatever they say."""
    rows = tiles.reshape(-1, TILE, TILE)
    return (rows - rows.mean(axis=2, keepdims=True)).reshape(tiles.shape)


def _placement(one: Sketch, other: Sketch) -> np.ndarray | None:
    if one.looks is None or other.looks is None:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(one.looks, other.looks)
    if len(matches) < ENOUGH_MATCHES:
        return None
    source = np.array([one.corners[match.queryIdx].pt for match in matches])
    target = np.array([other.corners[match.trainIdx].pt for match in matches])
    placement, fitting = cv2.estimateAffinePartial2D(source, target)
    return placement if placement is not None and fitting.sum() >= ENOUGH_MATCHES else None


def _detail(grey: np.ndarray) -> np.ndarray:
    """Shapes a few pixels across, which outlast compression and do not depend on brightness."""
    values = grey.astype(np.float32)
    return cv2.GaussianBlur(values, (0, 0), 2) - cv2.GaussianBlur(values, (0, 0), 6)


def _tiles(values: np.ndarray) -> np.ndarray:
    rows, columns = values.shape[0] // TILE, values.shape[1] // TILE
    grid = values[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE)
    return grid.swapaxes(1, 2).reshape(rows * columns, -1)
