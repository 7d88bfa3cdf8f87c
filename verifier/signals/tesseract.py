"""Reads the scripts that the bundled networks cannot, with Tesseract if it is installed."""

import csv
import io
import os
import shutil
import subprocess
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

# One language per script, tried when the desk has chosen none. Each one installed adds reading time.
USUAL = ("ara", "hin", "rus", "ben", "tam", "tel", "guj", "kan", "mal", "pan", "tha", "heb", "kor")
CONFIDENT = 0.8
LINE_HEIGHT = 72
GAP = 24
TIMEOUT = 60


def installed_languages() -> list[str]:
    return _run("--list-langs").splitlines()[1:] if shutil.which("tesseract") else []


def read_strips(strips: Sequence[np.ndarray], languages: Sequence[str]) -> list[str]:
    """Each one-line image's text, or "" where Tesseract is not sure of it."""
    greys = [_grey(strip) for strip in strips]
    texts = [""] * len(strips)
    for separate in (_dark_on_light, _white_lettering):
        if unread := [n for n, text in enumerate(texts) if not text]:
            pages = [Image.fromarray(_padded(separate(greys[n]))) for n in unread]
            for n, text in zip(unread, _read_pages(pages, languages), strict=True):
                texts[n] = text
    return texts


def _read_pages(pages: list[Image.Image], languages: Sequence[str]) -> list[str]:
    # Starting Tesseract costs more than reading a line, so the lines go in as the pages of one file.
    file = io.BytesIO()
    pages[0].save(file, "TIFF", save_all=True, append_images=pages[1:])
    table = _run("-", "-", "-l", "+".join(languages), "--psm", "7", "tsv", data=file.getvalue())
    words: list[list[tuple[str, float]]] = [[] for _ in pages]
    for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        if text := (row["text"] or "").strip(" \u200e\u200f"):
            words[int(row["page_num"]) - 1].append((text, float(row["conf"]) / 100))
    return [_joined(line) for line in words]


def _joined(words: list[tuple[str, float]]) -> str:
    if not words:
        return ""
    texts, confidences = zip(*words, strict=True)
    sure = np.average(confidences, weights=[len(text) for text in texts]) >= CONFIDENT
    return " ".join(texts) if sure else ""


def _grey(strip: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(np.ascontiguousarray(strip), cv2.COLOR_RGB2GRAY)
    width = max(1, min(8000, round(grey.shape[1] * LINE_HEIGHT / grey.shape[0])))
    return cv2.resize(grey, (width, LINE_HEIGHT), interpolation=cv2.INTER_CUBIC)


def _dark_on_light(grey: np.ndarray) -> np.ndarray:
    # Letters cover less of a line than its background does, so they pull the mean off the median.
    return 255 - grey if grey.mean() > np.median(grey) else grey


def _white_lettering(grey: np.ndarray) -> np.ndarray:
    """A meme's white letters, without their outline or the photo behind them."""
    white = (grey > 200).astype(np.uint8)
    _, patches = cv2.connectedComponents(white, connectivity=4)
    edge = np.concatenate([patches[0], patches[-1], patches[:, 0], patches[:, -1]])
    return np.where(white.astype(bool) & ~np.isin(patches, edge), 0, 255).astype(np.uint8)


def _padded(grey: np.ndarray) -> np.ndarray:
    return np.pad(grey, GAP, constant_values=int(np.median(grey)))


def _run(*arguments: str, data: bytes = b"") -> str:
    """Tesseract's output, or nothing if it failed: the lines are then reported as unread."""
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            ["tesseract", *arguments], input=data, capture_output=True, env=environment, timeout=TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace")
