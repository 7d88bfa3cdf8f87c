"""How well `factcheck match` finds fact-checks and reposted photos.

    python benchmarks/matching.py DATA [--fit] [SET ...]

Each set under DATA has factchecks.csv, and posts.csv with the right answers in `factcheck_ids`. Posts are
halved by their fact-check. `--fit` prints the weights for verifier/matching/search.py from the first half,
so only the second half's figures are fair.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from factcheck.documents.files import open_library
from factcheck.documents.matching import FileSearch
from factcheck.files.table import open_table
from factcheck.verifier_setup import configured_verifier
from verifier.matching.search import WEIGHTS

TEXT_SETS = ["matching/checkthat2020", "matching/politifact-tweets"]
PICTURE_SET = "composed/reposts"


def run(folder):
    """For each post: the right ids, and its hits with theirs."""
    search = FileSearch(configured_verifier(), lambda *_: None, print)
    with (
        open_table(folder / "posts.csv", labels=False) as table,
        open_library(folder / "factchecks.csv") as items,
    ):
        posts = list(table)
        found = list(search.run(posts, list(items)))
    return [
        (set(post.cells["factcheck_ids"].split()), list(zip(search.ids(hits), hits, strict=True)))
        for post, hits in zip(posts, found, strict=True)
    ]


def is_for_fitting(right):
    return min(map(int, right)) % 2 == 0


def average_precision(right, hits):
    good = np.array([name in right for name, _ in hits[:5]], float)
    return (good.cumsum() / np.arange(1, len(good) + 1) * good).sum() / len(right)


def report_text(name, posts):
    for half, fitted in (("fitted half", True), ("held-out half", False)):
        rows = [(right, hits) for right, hits in posts if is_for_fitting(right) == fitted]
        scores = [average_precision(*row) for row in rows]
        sure = [(right, {key for key, hit in hits if hit.confident}) for right, hits in rows]
        print(
            f"{name}, {half} ({len(rows)} posts): MAP@5 {np.mean(scores):.3f};",
            f"a right match for {np.mean([bool(right & keys) for right, keys in sure]):.0%};",
            f"the first match is right for {np.mean([h[0][0] in r for r, h in rows if h and h[0][1].confident]):.0%}",
        )


def report_pictures(name, posts):
    matches = [(right, {key for key, hit in hits if hit.confident}) for right, hits in posts]
    found = [bool(right & keys) for right, keys in matches if right]
    alarms = [bool(keys) for right, keys in matches if not right]
    print(f"{name}: found {sum(found)} of {len(found)}; false alarms {sum(alarms)} of {len(alarms)}")


def fit(posts, names):
    """Weights that rank each post's candidates best, then scaled and shifted into log-odds."""
    groups = []
    for right, hits in posts:
        # Copies of one passage have the same features, and count as one candidate.
        rows = {}
        for key, hit in hits:
            if hit.features and "relevance" in hit.features:
                row = tuple(hit.features[name] for name in names)
                rows[row] = rows.get(row, False) or key in right
        if rows and is_for_fitting(right):
            groups.append((np.array(list(rows)), np.array(list(rows.values()))))

    def loss(weights):
        total = np.logaddexp.reduce
        return sum(total(x @ weights) - total(x[y] @ weights) for x, y in groups if y.any())

    weights = minimize(loss, np.ones(len(names))).x
    scores, truth = (
        np.concatenate(parts) for parts in zip(*((x @ weights, y) for x, y in groups), strict=True)
    )
    scale = LogisticRegression(C=100).fit(scores[:, None], truth)
    print(f"{names}: ({scale.intercept_[0]:.2f}, {(weights * scale.coef_[0]).round(3).tolist()}),")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=[*TEXT_SETS, PICTURE_SET])
    parser.add_argument("--fit", action="store_true")
    options, worded = parser.parse_intermixed_args(), []
    for name in options.sets:
        started = time.process_time()
        posts = run(options.data / name)
        (report_pictures if name == PICTURE_SET else report_text)(name, posts)
        print(f"  {time.process_time() - started:.0f} s of processor time", flush=True)
        worded += posts * (name != PICTURE_SET)
    for names in WEIGHTS if options.fit else ():
        fit(worded, names)


if __name__ == "__main__":
    main()
