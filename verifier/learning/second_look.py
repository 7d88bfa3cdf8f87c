"""Finds labels that are probably wrong, by asking a head that was fitted without them."""

from collections.abc import Sequence
from dataclasses import dataclass

from verifier.head import CLASSES, Head
from verifier.learning.examples import Example, by_part, chances
from verifier.learning.refit import out_of_fold


@dataclass(frozen=True, slots=True)
class Suspicion:
    id: int
    given: str
    chance: float  # Of the given answer. Low means suspect.
    likeliest: str


def suspicions(prior: Head, examples: Sequence[Example]) -> list[Suspicion]:
    """The least likely of each example's answers on its text, pictures and caption. Most suspect first."""
    found = []
    for head, held in out_of_fold(prior, examples):
        for part, (positions, targets) in by_part(held).items():
            asked, labels = [held[position] for position in positions], CLASSES[part]
            found += [
                Suspicion(example.id, str(labels[target]), float(row[target]), str(labels[row.argmax()]))
                for example, target, row in zip(asked, targets, chances(head, part, asked), strict=True)
            ]
    worst: dict[int, Suspicion] = {}
    for suspicion in sorted(found, key=lambda each: each.chance):
        worst.setdefault(suspicion.id, suspicion)
    return list(worst.values())
