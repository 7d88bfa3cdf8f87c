"""How does the evidence text bear on each part of the claim?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verifier.claim_parts import best_covered, claim_parts
from verifier.cues import DENIAL, HEDGE, LEANS_BACK, NEGATION
from verifier.differences import find_differences
from verifier.language import detect_language
from verifier.models import Models
from verifier.passages import Document
from verifier.text import Span, clean, terms

# Characters of evidence that the entailment model reads at once. More is slower and no more accurate.
ROOM = 650
READ_WHOLE = 800
RIVAL_ROOM = 350
# Sentences compared by meaning when few words match. Across languages, all of them are.
SHORTLIST = 10


@dataclass(frozen=True, slots=True)
class Comparison:
    """One part of the claim against the sentences that bear on it most.

    `rival` is another passage that may say otherwise. The `rival_` features hold what it adds.
    """

    part: str
    passage: str  # What the entailment model read.
    quote: Span
    features: dict[str, float]
    rival: "Comparison | None" = None


def compare_texts(claim: str, evidence: str, models: Models, *, multilingual: bool) -> list[Comparison]:
    """One comparison for each part of the claim. None if either text has no words."""
    document = Document(evidence)
    parts = best_covered(claim_parts(claim, "", document), document)
    across = multilingual and detect_language(clean(claim)) != detect_language(evidence)
    return Comparer(document, models, multilingual=multilingual, across=across).compare(parts)


@dataclass(frozen=True, slots=True)
class Comparer:
    document: Document
    models: Models
    multilingual: bool
    across: bool  # Whether the claim and the evidence are in different languages.

    def compare(self, parts: Sequence[str]) -> list[Comparison]:
        pairs = list(zip(parts, ["", *parts], strict=False)) if len(self.document) else []
        return self.models.pool.map(lambda pair: self._compare(*pair), pairs)

    def _compare(self, part: str, previous: str) -> Comparison:
        document, claim = self.document, clean(part)
        # "It cost a million" is about whatever the sentence before it is about.
        topic = f"{clean(previous)} {claim}".strip() if LEANS_BACK.match(claim) else claim
        wanted, every = terms(claim), range(len(document))
        relevance = self._relevance(topic, wanted)
        chosen = self._choose(wanted, relevance)
        main = self._read(part, topic, max(chosen, key=relevance.__getitem__), chosen)

        # A denial need repeat little of the claim to matter. Any other sentence must be a close second.
        denials = document.denials_of(wanted)
        urgency = [share + 0.5 * (n in denials) for n, share in enumerate(relevance)]
        rivals = [n for n in every if n not in chosen and urgency[n] >= max(0.6, 0.8 * max(relevance))]
        if not rivals or main.features["unrelated"]:
            return main
        others = document.pick(wanted, urgency, RIVAL_ROOM, rivals)
        rival = self._read(part, topic, others[0], others)
        gains = {
            f"rival_{key}": max(0.0, rival.features[key] - main.features[key])
            for key in ("support", "refute")
        }
        return replace(main, features=main.features | gains, rival=rival)

    def _choose(self, wanted: set[str], relevance: list[float]) -> list[int]:
        every = list(range(len(self.document)))
        if self.across:
            # Across languages, the model loses sight of a "not" among sentences that are beside the point.
            least = max(relevance) / 2
            return self.document.pick(wanted, relevance, ROOM, [n for n in every if relevance[n] >= least])
        whole = self.document.size(every) <= READ_WHOLE
        return every if whole else self.document.pick(wanted, relevance, ROOM, every)

    def _relevance(self, topic: str, wanted: set[str]) -> list[float]:
        """For each sentence, from 0 to about 1: by shared words if they suffice, and else by meaning too."""
        document = self.document
        weights = document.weights(wanted)
        shares = [document.overlap(weights, n) for n in range(len(document))]
        ranked = sorted(range(len(document)), key=lambda n: -shares[n])
        if not self.across and len(wanted & document.terms[ranked[0]]) >= 0.4 * len(wanted):
            return shares
        shortlist = ranked if self.across else ranked[:SHORTLIST]
        meanings = self.models.pool.map(lambda n: self._relatedness(topic, n), shortlist)
        relevance = [share / 4 for share in shares]
        for n, meaning in zip(shortlist, meanings, strict=True):
            relevance[n] += max(0.0, meaning)
        return relevance

    def _relatedness(self, topic: str, number: int) -> float:
        encode = self.models.sentence(multilingual=self.multilingual)
        return float(encode(topic) @ encode(self.document.sentences[number]))

    def _read(self, part: str, topic: str, key: int, chosen: list[int]) -> Comparison:
        claim, passage = clean(part), self.document.passage(chosen)
        model = self.models.entailment(multilingual=self.multilingual)
        support, insufficient, refute = model(passage, claim).tolist()
        relatedness = self._relatedness(topic, key)
        # A "not" or a "hoax" in a text about something else says nothing about the claim.
        on_topic = min(1.0, max(0.0, (relatedness - 0.2) / 0.3))
        wording = _wording(claim, passage, self.document.sentences[key])
        features = {
            "multilingual": float(self.multilingual),
            "support_odds": support - insufficient,
            "refute_odds": refute - insufficient,
            "support": math.exp(support),
            "refute": math.exp(refute),
            "rival_support": 0.0,
            "rival_refute": 0.0,
            "relatedness": relatedness,
            "unrelated": max(0.0, 0.35 - relatedness),
            **wording,
            "evidence_coverage": self.document.coverage(terms(claim)),
            # The model's odds mean less the more of the claim's words the passage lacks.
            "support_odds_by_gaps": (support - insufficient) * wording["missing_words"],
            **{name: value * on_topic for name, value in self._contrasts(claim, key, chosen).items()},
        }
        return Comparison(part, passage, self.document.quote(key, terms(claim), chosen), features)

    def _contrasts(self, claim: str, key: int, chosen: list[int]) -> dict[str, float]:
        denials, claim_denies = self.document.denials_of(terms(claim)), bool(DENIAL.search(claim))
        claim_negates = bool(NEGATION.search(claim))
        passage_negates = bool(NEGATION.search(self.document.passage(self.document.with_context(key))))
        return {
            "passage_denies": bool(denials.intersection(chosen)) and not claim_denies,
            "evidence_denies": min(3, len(denials)) / 3 * (not claim_denies),
            "claim_denies": claim_denies and not self.document.denials,
            "both_deny": claim_denies and bool(self.document.denials),
            "passage_negates": passage_negates and not claim_negates,
            "claim_negates": claim_negates and not passage_negates,
            "both_negate": claim_negates and passage_negates,
        }


def _wording(claim: str, passage: str, key_sentence: str) -> dict[str, float]:
    wanted = terms(claim)
    missing = wanted - terms(passage)
    return {
        "coverage": 1 - len(missing) / max(1, len(wanted)),
        "missing_words": math.log1p(len(missing)),
        "missing_number": float(any(term.isdigit() for term in missing)),
        "details_differ": float(bool(find_differences(claim, key_sentence))),
        "claim_hedges": float(bool(HEDGE.search(claim))),
        "passage_hedges": float(bool(HEDGE.search(key_sentence))),
    }
