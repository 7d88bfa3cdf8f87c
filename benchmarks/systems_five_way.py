"""The nine Factify systems on the composed five-way set, cut down to what one CPU core can train.

Usage: python benchmarks/systems_five_way.py DATA WORK [SYSTEM ...]
"""

import csv
import random
import subprocess
import sys
from pathlib import Path

ROWS_PER_LABEL, UNLABELLED = 30, 25
# Those that read every token come first, and leave their pooled features in the cache for the rest.
ORDER = [
    "baseline",
    "uofa-truth",
    "truthformers",
    "tyche",
    "pre-cofact",
    "greeny",
    "yet",
    "logically",
    "gpts",
]
OPTIONS = [
    "ocr=false",
    *(f"{name}.tokens=48" for name in ("truthformers", "tyche", "pre-cofact", "greeny", "yet")),
    *(f"{name}.image_side=96" for name in ("truthformers", "pre-cofact", "yet")),
    *(f"{name}.{option}" for name in ("logically", "gpts") for option in ("tokens=48", "tuned_layers=1")),
    *(f"{name}.{option}" for name in ("logically", "gpts") for option in ("tuned_rate=1e-4", "epochs=3")),
    *(
        "tyche.image_side=160",
        "gpts.members=2",
        "pre-cofact.members=2",
        "pre-cofact.width=256",
        "pre-cofact.epochs=10",
    ),
]


def write_subset(folder: Path, path: Path) -> None:
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    labels = sorted({row["Category"] for row in rows})
    chosen = [row for label in labels for row in [r for r in rows if r["Category"] == label][:ROWS_PER_LABEL]]
    chosen += [row | {"Category": ""} for row in rows if row not in chosen][:UNLABELLED]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(
            row | {c: folder / row[c] for c in ("claim_image", "document_image")} for row in chosen
        )


def leaderboard(train: Path, test: Path, output: Path, systems: list[str]) -> None:
    command = [
        sys.executable,
        Path(__file__).parents[1] / "manage.py",
        "leaderboard",
        train,
        test,
        "-o",
        output,
    ]
    command += ["--cache", output.parent / "features", "--timed-rows", "4"]
    command += [f"--system={name}" for name in systems] + [f"--set={option}" for option in OPTIONS]
    subprocess.run(list(map(str, command)), check=True)


def main(data: str, work: str, *systems: str) -> None:
    folder, output = Path(data).resolve() / "composed" / "five_way", Path(work)
    output.mkdir(parents=True, exist_ok=True)
    write_subset(folder, output / "subset.csv")
    if not systems:
        leaderboard(folder / "train.csv", folder / "test.csv", output / "all-rows", ORDER[:2])
    leaderboard(output / "subset.csv", folder / "test.csv", output / "subset", list(systems) or ORDER)


if __name__ == "__main__":
    main(*sys.argv[1:])
