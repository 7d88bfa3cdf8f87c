"""How does the evidence text bear on each part of the claim?"""

from dataclasses import dataclass

from verifier.models import Models
from verifier.text import Span, clean, sentences, terms


@dataclass(frozen=True, slots=True)
class Comparison:
    part: str
    quote: Span
    features: dict[str, float]


def compare_texts(claim: str, evidence: str, models: Models, *, multilingual: bool) -> list[Comparison]:
    wanted, spans = terms(clean(claim)), sentences(evidence)
    ranked = sorted(spans, key=lambda span: -len(wanted & terms(span.of(evidence))))[:3]
    premise = clean(" ".join(span.of(evidence) for span in sorted(ranked)))
    scores = models.entailment(multilingual=multilingual)(premise, clean(claim))
    features = dict(zip(("support", "insufficient", "refute"), scores.tolist(), strict=True))
    return [Comparison(claim, ranked[0], features | {"multilingual": float(multilingual)})]
