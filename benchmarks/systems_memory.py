"""Peak resident memory of `factcheck train --system`, for one epoch on a made-up file of Factify's shape.

The backbones have the real ones' widths but next to no layers, and read 16 tokens. So a run takes minutes,
and shows what the rows cost. With --real, on a few rows, it shows what the backbones and a batch cost.
"""

import argparse
import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from tests.systems import tiny
from verifier.labels import Label

CLAIM_WORDS, DOCUMENT_WORDS = 30, 1_500


def rows(folder: Path, count: int) -> Iterator[dict[str, object]]:
    """No two texts or pictures are alike, so the cache saves nothing."""
    random = np.random.default_rng(0)

    def words(count: int) -> str:
        return " ".join(random.choice(tiny.WORDS, count).tolist())

    def picture(name: str) -> str:
        Image.fromarray(random.integers(0, 256, (16, 16, 3), np.uint8)).save(folder / name)
        return name

    for number in range(count):
        yield {
            "Id": number,
            "claim_image": picture(f"claim-{number}.bmp"),
            "claim": words(CLAIM_WORDS),
            "claim_ocr": words(CLAIM_WORDS),
            "document_image": picture(f"document-{number}.bmp"),
            "document": words(DOCUMENT_WORDS),
            "document_ocr": words(CLAIM_WORDS),
            "Category": list(Label)[number % 5],
        }


def write_rows(folder: Path, count: int) -> Path:
    with (path := folder / "train.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for row in rows(folder, count):
            writer.writerows([row.values()] if row["Id"] else [row.keys(), row.values()])
    return path


def shallow_backbones(folder: Path) -> list[str]:
    """Builds them, and gives the options that name them."""
    from transformers import ConvNextConfig, ConvNextModel

    for name, width in (("resnet", 2048), ("vit", 768)):
        config = ConvNextConfig(num_stages=1, hidden_sizes=[width], depths=[0], patch_size=16, image_size=32)
        ConvNextModel(config).save_pretrained(folder / name)
        (folder / name / "preprocessor_config.json").write_text('{"image_mean": 0.5, "image_std": 0.5}')
    for name in ("bert", "roberta"):
        tiny.text_backbone(folder / name, name, {"hidden_size": 768, "num_hidden_layers": 0})
    tiny.clip_backbone(folder / "clip", 768)
    return [f"--backbone={name}={folder / name}" for name in ("resnet", "vit", "bert", "roberta", "clip")]


def measure(system: str, file: Path, options: list[str]) -> None:
    with TemporaryDirectory(dir=file.parent) as work:
        command = ["train", file, "--system", system, "-o", f"{work}/model", "--cache", f"{work}/cache"]
        process = subprocess.Popen([sys.executable, "-m", "factcheck", *command, "--set=epochs=1", *options])
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{system} failed.")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{system}: {usage.ru_maxrss * 1024 / 1e9:.2f} GB, {seconds:.0f} CPU seconds", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", default=["greeny", "truthformers", "twitter-comms"])
    parser.add_argument("--rows", type=int, default=35_000)
    parser.add_argument("--real", action="store_true", help="the real backbones, with every default")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        file = write_rows(Path(scratch), arguments.rows)
        options = []
        if not arguments.real:
            # Elsewhere, because a child's peak starts from the size of its parent.
            with ProcessPoolExecutor(1) as pool:
                options = ["--set=tokens=16", *pool.submit(shallow_backbones, Path(scratch)).result()]
        for system in arguments.systems:
            measure(system, file, options)


if __name__ == "__main__":
    main()
