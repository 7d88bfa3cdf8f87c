"""How well `factcheck match` finds fact-checks and reposted photos.

    python benchmarks/matching.py DATA [SET ...]

Each set under DATA has factchecks.csv, and posts.csv with the right answers in `factcheck_ids`. The text
figures are cross-validated: each post is ranked with weights fitted on posts about other fact-checks.
It also prints the weights that all the posts give, for verifier/matching/search.py.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from factcheck.documents.files import open_library
from factcheck.documents.matching import FileSearch
from factcheck.files.table import open_table
from factcheck.verifier_setup import configured_verifier
from verifier.matching.search import CONFIDENT, WEIGHTS

TEXT_SETS = ["matching/checkthat2020", "matching/politifact-tweets"]
PICTURE_SET = "composed/reposts"
BOTH = ("cosine", "words")
FOLDS = 4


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


def fold_of(right):
    return min(map(int, right)) % FOLDS


def report_text(name, posts, weights_by_fold):
    precisions, firsts, wrong = [], [], []
    for right, hits in posts:
        bias, weights = weights_by_fold[fold_of(right)]
        odds = {key: bias + features(hit, BOTH) @ weights for key, hit in hits}
        ranked = sorted(odds, key=lambda key: -odds[key])[:5]
        good = np.array([key in right for key in ranked], float)
        precisions.append((good.cumsum() / np.arange(1, len(good) + 1) * good).sum() / len(right))
        firsts += [key in right for key in ranked[:1] if expit(odds[key]) >= CONFIDENT]
        own = {odds[key] for key in right & odds.keys()}  # A copy of a right one has the same odds.
        wrong.append(any(expit(value) >= CONFIDENT for value in set(odds.values()) - own))
    print(
        f"{name} ({len(posts)} posts): MAP@5 {np.mean(precisions):.3f};",
        f"{len(firsts) / len(posts):.0%} have a match, {np.mean(firsts):.0%} of them right at the top;",
        f"without their own fact-checks {np.mean(wrong):.0%} would have one",
    )


def features(hit, names):
    return np.array([hit.features.get(name, 0.0) for name in names])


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
            row = tuple(features(hit, names))
            rows[row] = rows.get(row, False) or key in right
        if rows:
            groups.append((np.array(list(rows)), np.array(list(rows.values()))))

    def loss(weights):
        total = np.logaddexp.reduce
        return np.mean([total(x @ weights) - total(x[y] @ weights) for x, y in groups if y.any()])

    weights = minimize(loss, np.full(len(names), 15.0), tol=1e-4).x
    scores = np.concatenate([x @ weights for x, _ in groups])
    scale = LogisticRegression(C=100).fit(scores[:, None], np.concatenate([y for _, y in groups]))
    return round(float(scale.intercept_[0]), 2), (weights * scale.coef_[0]).round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=[*TEXT_SETS, PICTURE_SET])
    options = parser.parse_args()
    sets = {name: run(options.data / name) for name in options.sets}
    if PICTURE_SET in sets:
        report_pictures(PICTURE_SET, sets.pop(PICTURE_SET))
    if posts := [post for each in sets.values() for post in each]:
        by_fold = [fit([post for post in posts if fold_of(post[0]) != n], BOTH) for n in range(FOLDS)]
        for name, each in sets.items():
            report_text(name, each, by_fold)
        print("WEIGHTS =", {names: fit(posts, names) for names in WEIGHTS})


if __name__ == "__main__":
    main()
