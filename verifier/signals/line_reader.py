"""Finds and reads lines of text with the two PaddleOCR networks that RapidOCR ships.

RapidOCR's own pipeline enlarges every image, pads every line and cannot be shared between threads.
"""

import threading
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from onnxruntime import InferenceSession
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.utils.process_img import get_rotate_crop_image

from verifier.runtimes.cpu import open_session

LINE_HEIGHT = 48
WIDEST_LINE = 3200


@dataclass(frozen=True, slots=True)
class Line:
    box: np.ndarray  # Four corners, clockwise from the top left.
    text: str
    confidence: float

    @property
    def left(self) -> float:
        return float(self.box[:, 0].min())

    @property
    def right(self) -> float:
        return float(self.box[:, 0].max())

    @property
    def middle(self) -> float:
        return float(self.box[:, 1].mean())

    @property
    def height(self) -> float:
        return box_size(self.box)[1]


def box_size(box: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(box[0] - box[1])), float(np.linalg.norm(box[0] - box[3]))


def cut_out(pixels: np.ndarray, box: np.ndarray, margin: float = 0.0) -> np.ndarray:
    """The box's content, set level. `margin` is a share of its height, added all round."""
    outwards = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * margin * box_size(box)[1]
    return get_rotate_crop_image(pixels, (box + outwards).astype(np.float32))


class LineReader:
    def __init__(self, cores: int, *, cuda: bool) -> None:
        cv2.setNumThreads(0)
        folder = Path(str(files("rapidocr"))) / "models"
        self._finder = open_session(folder / "PP-OCRv6_det_small.onnx", cuda=cuda)
        self._reader = open_session(folder / "PP-OCRv6_rec_small.onnx", cuda=cuda)
        listed = self._reader.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._characters = ["", *listed, " "]
        self._boxes = DBPostProcess(thresh=0.3, box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)
        # Beside a GPU there are far more threads than cores, and each run takes its own memory.
        self._turns = threading.Semaphore(cores)

    def find(self, pixels: np.ndarray, scale: float) -> list[np.ndarray]:
        """Boxes around lines, found in a copy resized by `scale`."""
        height, width = pixels.shape[:2]
        size = [max(32, round(side * scale / 32) * 32) for side in (width, height)]
        boxes, _ = self._boxes(self._run(self._finder, pixels, *size), (height, width))
        return list(boxes)

    def read(self, pixels: np.ndarray, box: np.ndarray) -> Line:
        strip = cut_out(pixels, box)
        width = min(WIDEST_LINE, max(LINE_HEIGHT, round(LINE_HEIGHT * strip.shape[1] / strip.shape[0])))
        chances = self._run(self._reader, strip, width, LINE_HEIGHT)[0]
        best = chances.argmax(axis=1)
        # The network repeats a character for as long as it lasts, and gives 0 between characters.
        kept = (best != 0) & (np.diff(best, prepend=0) != 0)
        text = "".join(self._characters[index] for index in best[kept]).strip()
        return Line(box, text, float(chances[kept, best[kept]].mean()) if text else 0.0)

    def _run(self, session: InferenceSession, pixels: np.ndarray, width: int, height: int) -> np.ndarray:
        shrinking = height < pixels.shape[0]
        resized = cv2.resize(
            pixels, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
        )
        planes = resized.transpose(2, 0, 1)[::-1]  # The networks take blue, green, red.
        with self._turns:
            return session.run(None, {"x": np.ascontiguousarray(planes[None], np.float32) / 127.5 - 1})[0]
