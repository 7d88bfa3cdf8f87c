"""One post against one shelf: the index proposes a few candidates, and slower methods judge each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from verifier.images import ImageError
from verifier.language import detect_language
from verifier.matching.encoding import Encoding, hashed_terms, with_lines
from verifier.matching.index import Candidate, Index
from verifier.models import Models
from verifier.picture import Picture
from verifier.signals.pictures import same_photo
from verifier.text import WORD, clean

TEXT_CANDIDATES = 20
PICTURE_CANDIDATES = 5
# The picture model finds an edited photo down to about 0.5, but other shots of its scene score higher
# than that. So the cosine only decides which pictures are laid over each other.
WORTH_OVERLAYING = 0.45
SIMILAR_PICTURE = 0.75
CONFIDENT, PLAUSIBLE = 0.5, 0.02
# Logistic regressions, by the features that a pair has: see `_features`. benchmarks/matching.py fits them.
WEIGHTS = {
    ("cosine", "words"): (-11.61, [13.28, 14.56]),
    # The fit, on English, gives -13.4. With no words to confirm it, a hit must be 0.06 closer.
    ("cosine",): (-14.65, [20.89]),
}


class Shelf(Protocol):
    index: Index

    def texts(self, keys: Sequence[int]) -> dict[int, str]:
        """The text that each item was encoded from. An item that is gone is left out."""

    def picture(self, key: int) -> Picture | None: ...


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    encoding: Encoding  # Of the text as a whole.
    picture: Picture | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    key: int
    passage: str = ""
    features: dict[str, float] | None = None
    same_photo: bool = False
    picture_cosine: float = 0.0

    @property
    def chance(self) -> float:
        """That the passage is about the post's claim. It says nothing of which side the passage takes."""
        if not self.features:
            return 0.0
        bias, weights = WEIGHTS[tuple(self.features)]
        odds = bias + float(np.dot(weights, list(self.features.values())))
        return 1 / (1 + math.exp(-odds))

    @property
    def similar_picture(self) -> bool:
        return self.picture_cosine >= SIMILAR_PICTURE

    @property
    def confident(self) -> bool:
        return self.same_photo or self.chance >= CONFIDENT

    @property
    def plausible(self) -> bool:
        return self.same_photo or self.similar_picture or self.chance >= PLAUSIBLE

    @property
    def score(self) -> float:
        """The same photo comes first. A picture that is merely like it ranks with weak hits on words."""
        return self.chance + (1 + self.picture_cosine if self.same_photo else self.picture_cosine**4 / 3)


def load_models(models: Models) -> None:
    models.sentence()
    models.sentence(multilingual=True)


def search(
    query: Query, shelf: Shelf, models: Models, *, besides: int | None = None, least_cosine: float = -1
) -> list[Hit]:
    """Best first. Items whose words are further off than `least_cosine` are left out."""
    encoding = with_lines(models, query.text, query.encoding)
    worded = [
        candidate
        for candidate in shelf.index.by_text(encoding, TEXT_CANDIDATES, besides)
        if candidate.cosine is None or candidate.cosine >= least_cosine
    ]
    pictured = shelf.index.by_picture(encoding, PICTURE_CANDIDATES, besides)
    texts = shelf.texts([*(candidate.key for candidate in worded), *pictured])
    passages = {each: each.span.of(texts[each.key]) for each in worded if each.key in texts}
    hits = _judge_words(clean(query.text), encoding, passages, shelf.index, models)

    pictured = {key: cosine for key, cosine in pictured.items() if key in texts}
    others = [shelf.picture(key) if cosine >= WORTH_OVERLAYING else None for key, cosine in pictured.items()]
    verdicts = models.pool.map(lambda other: _is_same_photo(query.picture, other), others)
    for (key, cosine), same in zip(pictured.items(), verdicts, strict=True):
        hits[key] = replace(hits.get(key, Hit(key)), same_photo=same, picture_cosine=cosine)
    return sorted(hits.values(), key=lambda hit: (-hit.score, hit.key))


def _judge_words(
    post: str, query: Encoding, passages: dict[Candidate, str], index: Index, models: Models
) -> dict[int, Hit]:
    """Copies that differ only in case or punctuation are judged once, so the first added comes first."""
    words = {candidate: tuple(WORD.findall(text.casefold())) for candidate, text in passages.items()}
    originals = {words[each]: each for each in sorted(passages, key=lambda each: -each.key)}
    judged = models.pool.map(
        lambda each: _features(post, query, each, clean(passages[each]), index, models), originals.values()
    )
    features = dict(zip(originals, judged, strict=True))
    return {each.key: Hit(each.key, passage, features[words[each]]) for each, passage in passages.items()}


def _features(
    post: str, query: Encoding, candidate: Candidate, passage: str, index: Index, models: Models
) -> dict[str, float]:
    """Texts in two languages share few words, so there the meaning is all that counts."""
    if (cosine := candidate.cosine) is None:
        vectors = query.english if candidate.english else query.multilingual
        cosine = float((vectors @ models.sentence(multilingual=not candidate.english)(passage)).max())
    if not candidate.english and detect_language(post) != detect_language(passage):
        return {"cosine": cosine}
    theirs = hashed_terms(passage)
    shared, *each = (
        index.rarity(t).sum() for t in (np.intersect1d(query.terms, theirs), query.terms, theirs)
    )
    return {"cosine": cosine, "words": float(shared / max(math.sqrt(math.prod(each)), 1))}


def _is_same_photo(first: Picture | None, second: Picture | None) -> bool:
    if not (first and second):
        return False
    try:
        return same_photo(first, second)
    except ImageError:
        return False
