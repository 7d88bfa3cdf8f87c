"""What a verdict yields: a draft to start from, a reply for the sender, and ClaimReview."""

from typing import Any

from django.conf import settings
from django.http import Http404
from django.utils import timezone
from django.utils.text import Truncator

from factcheck.accounts.models import Role
from factcheck.claims.models import Evidence
from factcheck.library.dossier import Dossier
from factcheck.library.models import Verdict
from verifier.matching.ratings import split_fact_check

Value = Verdict.Value
# Unproven is no point on a scale from false to true.
SCALE = {Value.FALSE: 1, Value.MOSTLY_FALSE: 2, Value.MISSING_CONTEXT: 3, Value.MOSTLY_TRUE: 4, Value.TRUE: 5}


def draft_rationale(dossier: Dossier) -> str:
    """The quoted passages, with their sources. It names no other person's post."""
    paragraphs = [
        f"The same photo appears in {_source(evidence, 'a source')}, with the words: “{sighting.passage}”"
        for sighting in dossier.conflicts
        if (evidence := sighting.other.evidence)
    ]
    groups = [checks for stance, _, checks in dossier.by_stance if stance in ("refute", "support")]
    for seen in (seen for checks in groups or [dossier.checks] for seen in checks):
        if not (evidence := seen.check.evidence):
            continue
        reviewed = split_fact_check(evidence.text)[0].removesuffix(".")
        passage = seen.prediction.passage if seen.prediction else ""
        if reviewed and evidence.rating:
            paragraphs.append(
                f"{_source(evidence, 'A fact-check')} rated the claim “{reviewed}” as {evidence.rating}."
            )
        elif reviewed:
            paragraphs.append(f"{_source(evidence, 'A fact-check')} examined the claim “{reviewed}”.")
        elif not any(passage in paragraph for paragraph in ["", *paragraphs]):
            paragraphs.append(f"{_source(evidence, 'A source')} says: “{passage}”")
    return "\n\n".join(paragraphs)


def reply(dossier: Dossier) -> str:
    """It quotes this claim's own words, so it suits each repeat's sender."""
    if not (verdict := dossier.line.verdict):
        return ""
    words = Truncator(" ".join((dossier.claim.text or dossier.claim.ocr).split())).chars(120)
    thanks = f"Thank you for sending us “{words}”" if words else "Thank you for sending us this post."
    parts = [f"{thanks}\nWe checked it. Our verdict: {verdict}.", verdict.rationale]
    return "\n\n".join(parts + [f"Read more: {verdict.url}"] * bool(verdict.url))


def claim_review(dossier: Dossier, page_url: str) -> dict[str, Any]:
    """`page_url` stands in until the editor gives the address of a published article."""
    dossier.user.require(Role.EDITOR, "download a ClaimReview")
    if not (verdict := dossier.line.verdict):
        raise Http404("This claim has no verdict.")
    rating: dict[str, Any] = {"@type": "Rating", "alternateName": str(verdict)}
    if value := SCALE.get(Value(verdict.value)):
        rating |= {"ratingValue": value, "worstRating": 1, "bestRating": 5}
    reviewed: dict[str, Any] = {"@type": "Claim"}
    if dossier.claim.link and not dossier.claim.private:
        reviewed["appearance"] = [{"@type": "CreativeWork", "url": dossier.claim.link}]
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": verdict.url or page_url,
        "claimReviewed": verdict.wording,
        "datePublished": timezone.localdate(verdict.created_at).isoformat(),
        "author": {"@type": "Organization", "name": settings.PUBLISHER},
        "reviewRating": rating,
        "reviewBody": verdict.rationale,
        "itemReviewed": reviewed,
    }


def _source(evidence: Evidence, unnamed: str) -> str:
    day = evidence.published_on
    details = ", ".join(filter(None, (f"{day.day} {day:%B %Y}" if day else "", evidence.link)))
    name = evidence.publisher or (f"“{evidence.title}”" if evidence.title else unnamed)
    return f"{name} ({details})" if details else name
