"""What the index needs to know about one text and picture."""

import zlib
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load, save

from verifier.catalog import Job
from verifier.language import ENGLISH, detect_language
from verifier.store import digest
from verifier.text import Span, clean, sentences, terms

if TYPE_CHECKING:
    from verifier.models import Models

# Raise this when passages or terms come out differently, so that desks rebuild their index.
LAYOUT = 1
PASSAGE = 600  # Characters: about as much as the sentence models read.
SHORT_PARAGRAPH = 60
# A document says early what it is about. Later passages are found by their words, at no cost in networks.
PASSAGES_WITH_VECTORS = 4
LINES, SHORTEST_LINE = 4, 3
NO_VECTORS = np.zeros((0, 0), np.float32)


@dataclass(frozen=True, slots=True)
class Encoding:
    """Each set of vectors has a row for each leading passage, or none."""

    spans: np.ndarray  # Each passage's start and end.
    sizes: np.ndarray  # How many of `terms` belong to each passage.
    terms: np.ndarray  # Hashed.
    english: np.ndarray  # Only for English text, on which this model is the better one.
    multilingual: np.ndarray
    picture: np.ndarray

    def to_bytes(self) -> bytes:
        return save({field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Encoding":
        return cls(**load(data))


def version(models: "Models") -> str:
    """Encodings of different versions cannot be compared."""
    jobs = (Job.SENTENCE, Job.MULTILINGUAL_SENTENCE, Job.PICTURE)
    return digest(LAYOUT, [str(models.checkpoints[job]) for job in jobs])


def is_english(text: str) -> bool:
    return detect_language(clean(text[:5_000])) in (ENGLISH, "")


def encode(
    models: "Models", text: str, picture: np.ndarray | None, *, whole: bool = False, multilingual: bool = True
) -> Encoding:
    """A post is encoded `whole`. Without `multilingual`, English text can only meet English text."""
    cleaned = [(span, clean(span.of(text))) for span in ([Span(0, len(text))] if whole else passages(text))]
    kept = [(span, passage, hashed) for span, passage in cleaned if len(hashed := hashed_terms(passage))]
    leading = [passage for _, passage, _ in kept[:PASSAGES_WITH_VECTORS]]
    english = is_english(text)

    def vectors(wanted: bool, multilingual: bool) -> np.ndarray:
        if not (wanted and leading):
            return NO_VECTORS
        return np.array(models.pool.map(models.sentence(multilingual=multilingual), leading), np.float32)

    return Encoding(
        spans=np.array([span for span, _, _ in kept], np.int32).reshape(-1, 2),
        sizes=np.array([len(hashed) for _, _, hashed in kept], np.int32),
        terms=np.concatenate([np.zeros(0, np.uint32), *(hashed for _, _, hashed in kept)]),
        english=vectors(english, False),
        multilingual=vectors(multilingual or not english, True),
        picture=NO_VECTORS if picture is None else picture.astype(np.float32)[None],
    )


def with_lines(models: "Models", text: str, whole: Encoding) -> Encoding:
    """To search with. A post's claim is often one line of it, or the text in its picture."""
    lines = [line for line in map(clean, text.split("\n")) if len(terms(line)) >= SHORTEST_LINE][:LINES]
    if len(lines) < 2:
        return whole

    def more(vectors: np.ndarray, multilingual: bool) -> np.ndarray:
        if not len(vectors):
            return vectors
        return np.vstack([vectors, *models.pool.map(models.sentence(multilingual=multilingual), lines)])

    return replace(whole, english=more(whole.english, False), multilingual=more(whole.multilingual, True))


def hashed_terms(text: str) -> np.ndarray:
    return np.array(sorted({zlib.crc32(term.encode()) for term in terms(text)}), np.uint32)


def passages(text: str) -> list[Span]:
    """Runs of whole sentences. A blank line ends one, unless it would leave a heading by itself."""
    found: list[Span] = []
    for sentence in sentences(text):
        last = found[-1] if found else None
        if last and sentence.end - last.start <= PASSAGE:
            new_paragraph = text.count("\n", last.end, sentence.start) > 1
            if not new_paragraph or last.end - last.start < SHORT_PARAGRAPH:
                found[-1] = Span(last.start, sentence.end)
                continue
        found.append(sentence)
    return found
