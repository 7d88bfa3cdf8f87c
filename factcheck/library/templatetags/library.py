from django import template

from factcheck.claims.models import Evidence
from factcheck.library import queries
from verifier.matching.ratings import Truth, split_fact_check, truth_of

register = template.Library()
register.simple_tag(queries.backlog)


@register.filter
def rating_tone(rating: str) -> str:
    return {Truth.TRUE: "support", Truth.FALSE: "refute", Truth.UNCLEAR: "insufficient"}[truth_of(rating)]


@register.filter
def lacks_its_rating(evidence: Evidence) -> bool:
    claim, rating, _ = split_fact_check(evidence.text)
    return bool(claim) and not (rating or evidence.rating)


@register.filter
def heading(evidence: Evidence) -> str:
    """Never a fact-check's claim by itself, which would read as the evidence's own word."""
    opening = evidence.text[:1000]
    claim, _, _ = split_fact_check(opening)
    return (
        evidence.title or (f"Fact-check of “{claim}”" if claim else opening) or evidence.ocr or "An image"
    )[:300]
