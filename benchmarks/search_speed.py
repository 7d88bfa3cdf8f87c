"""How long a search of a large library takes once the query is encoded.

    python benchmarks/search_speed.py DATA [ITEMS]

Each item has the words of a fact-check from DATA/matching/checkthat2020, and random vectors for both
sentence models and for a picture: the index is exact, so their values do not change its speed.
"""

import csv
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from verifier.catalog import Settings
from verifier.language import detector
from verifier.matching.encoding import LINES, Encoding, hashed_terms
from verifier.matching.index import Index
from verifier.matching.search import Query, search
from verifier.models import Models
from verifier.text import clean

WIDTH = 384
random = np.random.default_rng(0)


def texts_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [clean(f"{row['claim']} {row.get('title', '')}") for row in csv.DictReader(file)]


def encoding(text, terms, *, rows=1, english=True):
    vectors = random.standard_normal((3, rows, WIDTH), np.float32) / WIDTH**0.5
    spans, sizes = np.array([[0, len(text)]], np.int32), np.array([len(terms)], np.int32)
    return Encoding(spans, sizes, terms, vectors[0][: rows * english], vectors[1], vectors[2][:1])


def main(data, items=100_000):
    folder = Path(data, "matching/checkthat2020")
    library = [(text, hashed_terms(text)) for text in texts_in(folder / "factchecks.csv")]
    # One item in ten is not English, so that every query meets both sentence models' vectors.
    stored = [encoding(*library[n % len(library)], english=n % 10 > 0).to_bytes() for n in range(int(items))]
    index, started = Index(), time.perf_counter()
    for start in range(0, len(stored), 5_000):
        index.add(
            [(n, Encoding.from_bytes(stored[n])) for n in range(start, min(start + 5_000, len(stored)))]
        )
    print(f"Loading {len(stored):,} items: {time.perf_counter() - started:.1f} s")
    shelf = SimpleNamespace(index=index, texts=lambda keys: {n: library[n % len(library)][0] for n in keys})
    models, posts = Models(Settings(device="cpu")), texts_in(folder / "posts.csv")[:50]
    detector()  # A worker has it loaded already.
    for name, rows in (("one line and a picture", 1), (f"{LINES} lines and a picture", 1 + LINES)):
        times = []
        for text in posts:
            query, started = Query(text, encoding(text, hashed_terms(text), rows=rows)), time.perf_counter()
            search(query, shelf, models)
            times.append(1000 * (time.perf_counter() - started))
        print(f"A post of {name}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
