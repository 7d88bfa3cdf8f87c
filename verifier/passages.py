"""Picks the sentences of a document that bear on a claim."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from verifier.cues import DENIAL, LEANS_BACK, REFERENCE
from verifier.text import Span, clean, sentences, terms

CANDIDATES = 60


class Document:
    """A text in sentences, which the methods refer to by number."""

    def __init__(self, text: str) -> None:
        cleaned = ((span, clean(span.of(text))) for span in sentences(text))
        kept = [(span, sentence) for span, sentence in cleaned if sentence]
        self.spans = [span for span, _ in kept]
        self.sentences = [sentence for _, sentence in kept]
        self.terms = [terms(sentence) for sentence in self.sentences]
        self.counts = Counter(term for found in self.terms for term in found)
        self.denials = {n for n, sentence in enumerate(self.sentences) if DENIAL.search(sentence)}

    def __len__(self) -> int:
        return len(self.sentences)

    def coverage(self, wanted: set[str]) -> float:
        """The share of the wanted terms that occur anywhere."""
        return sum(term in self.counts for term in wanted) / max(1, len(wanted))

    def denials_of(self, wanted: set[str]) -> set[int]:
        """The denials that may be of this claim. Any news story can hold one about something else."""
        enough = min(2, len(wanted) / 3)
        return {
            n
            for n in self.denials
            if len(wanted & self.terms[n]) >= enough or REFERENCE.search(self.sentences[n])
        }

    def size(self, numbers: Iterable[int]) -> int:
        return sum(len(self.sentences[n]) for n in numbers)

    def passage(self, numbers: Iterable[int]) -> str:
        return " ".join(self.sentences[n] for n in sorted(numbers))

    def weights(self, wanted: set[str]) -> dict[str, float]:
        """Each wanted term's share. One that is all over the document says little about where to look."""
        rarity = {t: math.log(1 + len(self.terms) / self.counts[t]) for t in sorted(wanted) if self.counts[t]}
        return {term: value / sum(rarity.values()) for term, value in rarity.items()}

    def overlap(self, weights: dict[str, float], number: int) -> float:
        return math.fsum(weights[term] for term in self.terms[number] & weights.keys())

    def with_context(self, number: int) -> list[int]:
        """The sentence, and the neighbours that it cannot be understood without."""
        before = number > 0 and LEANS_BACK.match(self.sentences[number])
        opens = self.sentences[number].endswith(("?", ":")) and number + 1 < len(self)
        return [number] + [number + 1] * (opens or number + 1 in self.denials) + [number - 1] * bool(before)

    def pick(
        self, wanted: set[str], relevance: Sequence[float], room: int, among: Iterable[int]
    ) -> list[int]:
        """About `room` characters of sentences, best first. Each is chosen for what it adds to the rest."""
        left = sorted(among, key=lambda n: -relevance[n])[:CANDIDATES]
        missing = self.weights(wanted)
        chosen: list[int] = []

        def worth(n: int) -> float:
            return relevance[n] / 2 + self.overlap(missing, n) + 0.1 * (n - 1 in chosen or n + 1 in chosen)

        while left:
            best = max(left, key=worth)
            group = [n for n in self.with_context(best) if n not in chosen]
            if not chosen or self.size(chosen + group) <= room:
                chosen += group
                missing = {t: w for t, w in missing.items() if not any(t in self.terms[n] for n in group)}
            left = [n for n in left if n != best and n not in chosen]
        return chosen

    def quote(self, number: int, wanted: set[str], within: Sequence[int]) -> Span:
        """One unbroken stretch: the sentence, its context, and neighbours that hold more of the claim."""
        run = self.with_context(number)
        lacking = wanted.difference(*(self.terms[n] for n in run))
        run += [n for n in (min(run) - 1, max(run) + 1) if n in within and len(lacking & self.terms[n]) > 1]
        return Span(self.spans[min(run)].start, self.spans[max(run)].end)
