"""Each command, from its start to its exit."""

import csv
import shutil
from itertools import islice
from pathlib import Path

from benchmarks import made_up
from benchmarks.interfaces.clock import run
from tests.support.desk import Desk


def measure(desk: Desk, checks: int) -> None:
    from annotations.exports.formats import FORMATS

    shutil.rmtree(out := desk.folder / "out", ignore_errors=True)
    out.mkdir()
    run(desk, "Help", "--help")
    run(desk, "People", "user", "add", f"person{len(desk.log)}", "--role", "reviewer")
    run(desk, "People", "token", "admin")
    for name in FORMATS:
        run(desk, "Export", "export", "--format", name, "-o", out / f"{name}.zip")
    run(desk, "Export", "export", "--format", "jsonl", "--all", "-o", out / "all.jsonl")
    run(desk, "Import", "import", desk.folder / "rows.csv")  # Again, so that it adds nothing.
    run(desk, "Back up", "backup", out / "backup.zip")
    (out / "restored").mkdir()
    run(Desk(out / "restored"), "Restore", "restore", out / "backup.zip")
    library = made_up.write_rows(out / "library.csv", checks // 10, seed=3)
    run(desk, "Add to the library", "import", "--library", library)
    shutil.rmtree(out)


def measure_models(desk: Desk, data: Path, rows: int) -> None:
    """With the real models, on the first rows of public sets."""
    out = desk.folder / "model-commands"
    out.mkdir(exist_ok=True)
    checks = _first(data / "composed/five_way/train.csv", rows, out / "checks.csv")
    run(desk, "Predict", "predict", checks, "-o", out / "predicted.csv")
    run(desk, "Train", "train", checks, "-o", out / "model")
    run(desk, "Evaluate", "evaluate", checks, "--json")
    folder = data / "matching/politifact-tweets"
    posts = _first(folder / "posts.csv", rows, out / "posts.csv")
    library = _first(folder / "factchecks.csv", 10 * rows, out / "library.csv")
    run(desk, "Find evidence", "match", posts, "--against", library, "-o", out / "matches.csv")
    shutil.rmtree(out)


def _first(source: Path, count: int, target: Path) -> Path:
    with source.open(encoding="utf-8", newline="") as file:
        rows = list(islice(csv.DictReader(file), count))
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for row in rows:
            writer.writerow(
                row | {k: source.parent / v for k, v in row.items() if v and k.endswith("_image")}
            )
    return target
