"""Are two similar pictures one photo, or two shots of one scene?"""

import cv2
import numpy as np
from PIL import Image

SIDE = 384
ENOUGH_MATCHES = 8
TILE = 32
TILE_AGREES = 0.75
SAME_FROM = 0.6


def same_photo(first: Image.Image, second: Image.Image) -> bool:
    """Whether one becomes the other by cropping, turning, mirroring, recolouring or adding a caption."""
    one, other = _grey(first), _grey(second)
    return any(_likeness(side, other) >= SAME_FROM for side in (one, np.ascontiguousarray(one[:, ::-1])))


def _grey(image: Image.Image) -> np.ndarray:
    scale = SIDE / max(image.size)
    size = (max(2 * TILE, round(image.width * scale)), max(2 * TILE, round(image.height * scale)))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("L"))


def _likeness(one: np.ndarray, other: np.ndarray) -> float:
    """The share of detailed tiles that agree once `one` is laid over `other`. A moved camera shifts many."""
    height, width = other.shape
    placement = _placement(one, other)
    if placement is None:
        placement = np.array([[width / one.shape[1], 0, 0], [0, height / one.shape[0], 0]])
    laid = cv2.warpAffine(one, placement, (width, height), borderMode=cv2.BORDER_REPLICATE)
    covered = _tiles(cv2.warpAffine(np.ones_like(one), placement, (width, height))).all(axis=1)
    a, b = (_tiles(_detail(grey))[covered] for grey in (laid, other))
    if _is_mostly_blank(one) and _is_mostly_blank(other):
        a, b = _without_stripes(a), _without_stripes(b)
    detailed = (a.std(axis=1) > 1) & (b.std(axis=1) > 1)
    a, b = a[detailed], b[detailed]
    agreement = (a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return float((agreement > TILE_AGREES).mean()) if len(agreement) else 0.0


def _is_mostly_blank(grey: np.ndarray) -> bool:
    return bool((np.abs(grey - np.median(grey)) <= 2).mean() > 0.5)


def _without_stripes(tiles: np.ndarray) -> np.ndarray:
    """In two screenshots from one app, the lines of print lie on each other whatever they say."""
    rows = tiles.reshape(-1, TILE, TILE)
    return (rows - rows.mean(axis=2, keepdims=True)).reshape(tiles.shape)


def _placement(one: np.ndarray, other: np.ndarray) -> np.ndarray | None:
    corners = cv2.ORB.create(500, fastThreshold=8)
    (points, looks), (other_points, other_looks) = (corners.detectAndCompute(g, None) for g in (one, other))
    if looks is None or other_looks is None:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(looks, other_looks)
    if len(matches) < ENOUGH_MATCHES:
        return None
    source = np.array([points[match.queryIdx].pt for match in matches])
    target = np.array([other_points[match.trainIdx].pt for match in matches])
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
