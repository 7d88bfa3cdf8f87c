"""Turns a claim's and its evidence's words into findings, and says which part decides the check."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from verifier.claim_parts import best_covered, claim_parts
from verifier.differences import find_differences
from verifier.head import Features, Head
from verifier.labels import TextRelation
from verifier.language import ENGLISH, detect_language
from verifier.models import Models
from verifier.passages import Document
from verifier.signals.entailment import Comparer, Comparison
from verifier.text import as_prose, clean, terms
from verifier.types import Finding

Source = Literal["evidence", "evidence_ocr"]
NO_RIVAL = {"rival_support": 0.0, "rival_refute": 0.0}


@dataclass(frozen=True, slots=True, kw_only=True)
class Texts:
    claim: str
    claim_ocr: str
    evidence: str
    evidence_ocr: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Stance:
    """Empty when one side has no words."""

    findings: tuple[Finding, ...] = ()
    features: dict[str, float] = field(default_factory=dict)  # Those of the deciding part.
    unchecked: int = 0  # Parts of a long claim that were left out.
    other_parts: tuple[dict[str, float], ...] = ()
    rivalled: bool = False


def judge(texts: Texts, models: Models, head: Head) -> Stance:
    source, document = _evidence_to_read(texts)
    parts = claim_parts(texts.claim, texts.claim_ocr, document)
    if not parts or not len(document):
        return Stance()
    checked = best_covered(parts, document)
    languages = {detect_language(clean(" ".join(checked))), detect_language(" ".join(document.sentences))} - {
        ""
    }
    comparer = Comparer(document, models, multilingual=bool(languages - {ENGLISH}), across=len(languages) > 1)
    comparisons = sorted(comparer.compare(checked), key=lambda each: precedence(each.features, head))
    findings = [finding for each in comparisons for finding in _findings(each, head, texts, source)]
    return Stance(
        findings=tuple(findings),
        features=comparisons[0].features,
        unchecked=len(parts) - len(checked),
        other_parts=tuple(each.features for each in comparisons[1:]),
        rivalled=any(each.rival for each in comparisons),
    )


def _evidence_to_read(texts: Texts) -> tuple[Source, Document]:
    """The text, unless the image holds clearly more of the claim, as a screenshot under a title does."""
    typed, read = Document(texts.evidence), Document(as_prose(texts.evidence_ocr))
    wanted = terms(clean(texts.claim)) or terms(clean(texts.claim_ocr))
    if not len(typed) or read.coverage(wanted) > typed.coverage(wanted) + 0.3:
        return "evidence_ocr", read
    return "evidence", typed


def precedence(features: Features, head: Head) -> tuple[int, float]:
    """One contradicted part refutes a post, and it is supported only as well as its weakest part."""
    chances = head.text(features)
    match head.stance(features):
        case TextRelation.REFUTE:
            return 0, -chances[TextRelation.REFUTE]
        case TextRelation.INSUFFICIENT:
            return 1, chances[TextRelation.SUPPORT]
        case TextRelation.SUPPORT:
            return 2, chances[TextRelation.SUPPORT]


def _findings(comparison: Comparison, head: Head, texts: Texts, source: Source) -> Iterator[Finding]:
    """The passage behind the part's stance, then any passage that takes the opposite side."""
    stance = head.stance(comparison.features)
    shown = [(comparison, stance)]
    if rival := comparison.rival:
        alone, other = head.stance(comparison.features | NO_RIVAL), head.stance(rival.features)
        if other is stance and alone is not stance:
            shown = [(rival, stance)] + [(comparison, alone)] * (alone is not TextRelation.INSUFFICIENT)
        elif other not in (stance, TextRelation.INSUFFICIENT):
            shown.append((rival, other))
    for each, its_stance in shown:
        passage = each.quote.of(getattr(texts, source))
        yield Finding(
            part=each.part,
            passage=passage,
            start=each.quote.start,
            end=each.quote.end,
            stance=its_stance,
            source=source,
            differences=() if each.features["unrelated"] else find_differences(each.part, passage),
        )
