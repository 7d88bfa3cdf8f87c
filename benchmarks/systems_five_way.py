"""The nine Factify systems and the desk's own model, trained and scored on the composed five-way set.

Usage: python -m benchmarks.systems_five_way DATA WORK [SYSTEM ...]   (`desk` is the desk's own model)
"""

import subprocess
import sys
from pathlib import Path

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
    "desk",
]
# These cut the larger systems down to what two CPU cores can train in an hour.
OPTIONS = [
    "ocr=false",
    *(f"{name}.tokens=96" for name in ORDER[2:-1]),
    *(f"{name}.image_side=128" for name in ("truthformers", "pre-cofact", "yet")),
    *(
        f"{name}.{option}"
        for name in ("logically", "gpts")
        for option in ("tuned_layers=1", "tuned_rate=1e-4", "epochs=3")
    ),
    *(f"{name}.members=2" for name in ("pre-cofact", "gpts")),
    *("tyche.image_side=224", "pre-cofact.width=256", "pre-cofact.epochs=10"),
]


def factcheck(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "factcheck", *map(str, arguments)], check=True)


def main(data: str, work: str, *chosen: str) -> None:
    train, test = (Path(data, "composed", "five_way", name) for name in ("train.csv", "test.csv"))
    names = chosen or ORDER
    if systems := [f"--system={name}" for name in names if name != "desk"]:
        options = [f"--set={option}" for option in OPTIONS]
        folders = ["-o", Path(work, "board"), "--cache", Path(work, "features")]
        factcheck("leaderboard", train, test, *folders, "--timed-rows=8", *systems, *options)
    if "desk" in names:
        factcheck("train", train, "-o", Path(work, "desk"))
        factcheck("evaluate", test, "--model", Path(work, "desk"))


if __name__ == "__main__":
    main(*sys.argv[1:])
