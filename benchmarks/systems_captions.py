"""`twitter-comms` against its backbone's plain cosine on the two mismatch files, trained on other pictures.

Usage: python benchmarks/systems_captions.py DATA WORK
"""

import csv
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from factcheck.commands._systems import Request
from factcheck.commands._workshop import Workshop, workshop
from verifier.labels import CaptionLabel
from verifier.systems import TWITTER_COMMS
from verifier.systems.card import Card, weights_file
from verifier.systems.examples import Rows, chunks
from verifier.systems.trained import Trained

SOURCES = {"flickr8k": "captions.csv", "mediaeval": "posts.csv"}
PICTURES, CAPTIONS_EACH = 130, 2
VARIANTS = [(fusion, hard) for fusion in ("anchored", "product", "joined") for hard in ("0", "0.75")]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            row | {"claim_image": str((path.parent / row["claim_image"]).resolve())}
            for row in csv.DictReader(file)
        ]


def write_training_posts(data: Path, scored: list[dict[str, str]], path: Path) -> None:
    """Posts as they were published, with no picture or caption from the scored files."""
    taken = {row[column] for row in scored for column in ("claim", "claim_image")}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["claim", "claim_image", "group"])
        for name, table in SOURCES.items():
            by_picture = defaultdict(list)
            for row in read(data / "images" / name / table):
                if not taken & {row["claim"], row["claim_image"]}:
                    by_picture[row["claim_image"]].append(row)
            for picture in random.Random(0).sample(sorted(by_picture), min(PICTURES, len(by_picture))):
                for row in by_picture[picture][:CAPTIONS_EACH]:
                    writer.writerow([row["claim"], picture, row["group"] if name == "mediaeval" else name])


def answers(shop: Workshop, folder: Path, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each row's probability of being out of context, and its plain cosine."""
    trained = Trained.load(Card.load(folder).members[0], folder / weights_file(0), shop.desk, shop.cache)
    chances = [each[CaptionLabel.OUT_OF_CONTEXT] for each in trained.chances(rows)]
    cosines = [(a * b).sum(1).cpu().numpy() for a, b in map(trained.network.inputs, chunks(rows, 128))]
    return np.array(chances), np.concatenate(cosines)


def gain_interval(fake: np.ndarray, chances: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    draws = np.random.default_rng(0).integers(len(fake), size=(300, len(fake)))
    gains = [roc_auc_score(fake[n], chances[n]) - roc_auc_score(fake[n], -cosines[n]) for n in draws]
    return np.percentile(gains, [2.5, 97.5])


def main(data: Path, work: Path) -> None:
    files = {name: data / "composed" / "mismatch" / f"{name}.csv" for name in SOURCES}
    tables = {name: read(path) for name, path in files.items()}
    work.mkdir(parents=True, exist_ok=True)
    write_training_posts(data, [row for rows in tables.values() for row in rows], work / "posts.csv")
    print(
        "fusion, hard share, file, twins: AUC (cosine's AUC; interval of the gain), balanced accuracy at 0.5"
    )
    with workshop(Request(None, None, {}, {}, work / "features"), work / "captions") as shop:
        for fusion, hard in VARIANTS:
            folder = work / "captions" / f"{fusion}-{hard}"
            shop.request = replace(shop.request, options={"fusion": fusion, "hard_share": hard})
            shop.train(TWITTER_COMMS, work / "posts.csv", folder)
            for name, table in tables.items():
                everything = answers(shop, folder, shop.read(files[name], TWITTER_COMMS))
                for twins in ("random", "hard"):
                    kept = np.array([row["negatives"] == twins for row in table])
                    fake = np.array([row["label"] == CaptionLabel.OUT_OF_CONTEXT for row in table])[kept]
                    chances, cosines = (values[kept] for values in everything)
                    low, high = gain_interval(fake, chances, cosines)
                    balanced = ((chances[fake] >= 0.5).mean() + (chances[~fake] < 0.5).mean()) / 2
                    print(
                        f"{fusion}, {hard}, {name}, {twins} ({len(fake)} rows): "
                        f"{roc_auc_score(fake, chances):.3f} "
                        f"({roc_auc_score(fake, -cosines):.3f}; {low:+.3f} to {high:+.3f}), {balanced:.3f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
