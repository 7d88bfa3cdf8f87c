"""An exact index, in memory, of words, meanings and pictures. Add from one thread; search from many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.matching.encoding import Encoding
from verifier.text import Span

# BM25's usual constants. A term counts once, however often a passage has it.
SATURATION, LENGTH_EFFECT = 1.2, 0.75
WORDS_WEIGHT = 0.25
# A small library is treated as part of a larger one, or a word in both of its two items would weigh nothing.
UNSEEN_PASSAGES = 200
LONGEST_TAIL = 100_000
GONE = -1
KEY, START, END, SIZE, ENGLISH = range(5)


class Growing:
    """An array that can be appended to in constant time."""

    def __init__(self) -> None:
        self._store = np.zeros(0, np.int64)
        self.size = 0

    @property
    def values(self) -> np.ndarray:
        return self._store[: self.size]

    def extend(self, parts: Sequence[np.ndarray]) -> None:
        if not (parts := [part for part in parts if len(part)]):
            return
        end = self.size + sum(map(len, parts))
        if end > len(self._store):
            larger = np.empty((end + end // 2, *parts[0].shape[1:]), parts[0].dtype)
            if self.size:
                larger[: self.size] = self.values
            self._store = larger
        np.concatenate(parts, out=self._store[self.size : end])
        self.size = end


class Vectors:
    def __init__(self) -> None:
        self.owners, self.matrix = Growing(), Growing()

    def extend(self, firsts: Sequence[int], vectors: Sequence[np.ndarray]) -> None:
        """The rows of each array belong to consecutive owners, starting from its first."""
        self.owners.extend([np.arange(n, n + len(v)) for n, v in zip(firsts, vectors, strict=True) if len(v)])
        self.matrix.extend(vectors)

    def cosines(self, query: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The owners, and each one's cosine with the closest row of the query."""
        if not (len(query) and self.owners.size):
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        return self.owners.values, (query @ self.matrix.values.T).max(axis=0)


class Postings:
    """Which passages hold each term. Each posting is one number: the term, then the passage."""

    def __init__(self) -> None:
        self._sorted = np.zeros(0, np.uint64)
        self._tail = np.zeros(0, np.uint64)  # Also sorted, and small, so that adding stays quick.

    def extend(self, terms: np.ndarray, passages: np.ndarray) -> None:
        self._tail = _merged(self._tail, np.sort(terms.astype(np.uint64) << 32 | passages.astype(np.uint64)))
        if len(self._tail) > LONGEST_TAIL:
            self._sorted, self._tail = _merged(self._sorted, self._tail), self._tail[:0]

    def counts(self, terms: np.ndarray) -> np.ndarray:
        return np.sum([ends - starts for _, starts, ends in self._ranges(terms)], axis=0)

    def holding(self, terms: np.ndarray) -> list[tuple[int, np.ndarray]]:
        """Runs of passages, each with its term's position in `terms`."""
        return [
            (n, postings[starts[n] : ends[n]].astype(np.uint32))
            for postings, starts, ends in self._ranges(terms)
            for n in np.flatnonzero(ends > starts).tolist()
        ]

    def _ranges(self, terms: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        lowest = terms.astype(np.uint64) << 32
        return [
            (postings, postings.searchsorted(lowest), postings.searchsorted(lowest | 0xFFFFFFFF))
            for postings in (self._sorted, self._tail)
        ]


def _merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sort(np.concatenate([first, second]), kind="stable")


@dataclass(frozen=True, slots=True)
class Candidate:
    key: int
    span: Span  # Of the item's best passage.
    english: bool  # Whether both it and the query are.
    cosine: float | None  # None for a passage that has no vector.


class Index:
    def __init__(self) -> None:
        self._passages = Growing()  # The columns are KEY, START, END, SIZE and ENGLISH.
        self._picture_keys = Growing()
        self._postings = Postings()
        self._english, self._multilingual, self._pictures = Vectors(), Vectors(), Vectors()
        self._keys: set[int] = set()
        self._foreign = False

    def add(self, items: Sequence[tuple[int, Encoding]]) -> None:
        """Add each encoding under its key, in place of any that the key had."""
        self.remove([key for key, _ in items])
        self._keys.update(key for key, _ in items)
        pictured = [(key, encoding.picture) for key, encoding in items if len(encoding.picture)]
        first = self._picture_keys.size
        self._pictures.extend(range(first, first + len(pictured)), [vector for _, vector in pictured])
        self._picture_keys.extend([np.array([key for key, _ in pictured], np.int64)])
        if worded := [(key, encoding) for key, encoding in items if len(encoding.spans)]:
            self._add_passages([key for key, _ in worded], [encoding for _, encoding in worded])

    def _add_passages(self, keys: list[int], encodings: list[Encoding]) -> None:
        counts, first = np.array([len(each.spans) for each in encodings]), self._passages.size
        firsts = (first + counts.cumsum() - counts).tolist()
        sizes = np.concatenate([each.sizes for each in encodings])
        english = np.repeat([len(each.english) > 0 for each in encodings], counts)
        spans = np.concatenate([each.spans for each in encodings])
        self._passages.extend([np.column_stack([np.repeat(keys, counts), spans, sizes, english])])
        self._postings.extend(
            np.concatenate([each.terms for each in encodings]),
            np.repeat(np.arange(first, self._passages.size), sizes),
        )
        self._english.extend(firsts, [each.english for each in encodings])
        self._multilingual.extend(firsts, [each.multilingual for each in encodings])
        self._foreign |= not english.all()

    def remove(self, keys: Sequence[int]) -> None:
        if known := list(self._keys.intersection(keys)):
            self._keys.difference_update(known)
            for column in (self._passages.values.reshape(-1, 5)[:, KEY], self._picture_keys.values):
                column[np.isin(column, known)] = GONE

    def rarity(self, terms: np.ndarray) -> np.ndarray:
        return np.log((self._passages.size + UNSEEN_PASSAGES) / (self._postings.counts(terms) + 0.5))

    def by_text(self, query: Encoding, count: int, besides: int | None = None) -> list[Candidate]:
        """The items whose best passage comes closest in words and meaning, closest first."""
        if not (self._passages.size and len(query.terms)):
            return []
        passages = self._passages.values
        cosines, words = self._cosines(query), self._word_scores(query.terms)
        # Without a vector, a passage is taken to mean about as much as its words suggest.
        scores = np.where(np.isnan(cosines), words / 2, cosines) + WORDS_WEIGHT * words
        found: dict[int, Candidate] = {}
        for row in _best(np.where(passages[:, KEY] == GONE, 0, scores), 20 * count):
            key, start, end, _, english = passages[row].tolist()
            if key != besides and key not in found and len(found) < count:
                cosine = None if np.isnan(cosines[row]) else float(cosines[row])
                found[key] = Candidate(key, Span(start, end), bool(english and len(query.english)), cosine)
        return list(found.values())

    def by_picture(self, query: Encoding, count: int, besides: int | None = None) -> dict[int, float]:
        """Keys with their cosines, closest first."""
        _, cosines = self._pictures.cosines(query.picture)
        keys = self._picture_keys.values[: len(cosines)]
        best = _best(np.where((keys == GONE) | (keys == besides), 0, cosines), count)
        return {int(keys[n]): float(cosines[n]) for n in best}

    def _cosines(self, query: Encoding) -> np.ndarray:
        cosines = np.full(self._passages.size, np.nan, np.float32)
        if self._foreign or not len(query.english):
            rows, values = self._multilingual.cosines(query.multilingual)
            cosines[rows] = values
        rows, values = self._english.cosines(query.english)
        cosines[rows] = values
        return cosines

    def _word_scores(self, terms: np.ndarray) -> np.ndarray:
        """BM25, as a share of the best passage's."""
        rarity, sizes = self.rarity(terms), self._passages.values[:, SIZE]
        scores = np.zeros(len(sizes), np.float32)
        for term, rows in self._postings.holding(terms):
            scores[rows] += rarity[term]
        scores /= 1 + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * sizes / sizes.mean())
        return scores / max(float(scores.max()), 1e-9)


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """Positions of the highest positive scores. Of equal ones, the first added wins."""
    cut = np.partition(scores, -count)[-count] if len(scores) > count else 0
    rows = np.flatnonzero((scores >= cut) & (scores > 0))
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
