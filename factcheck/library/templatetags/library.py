from django import template

from verifier.matching.ratings import Truth, truth_of

register = template.Library()


@register.filter
def rating_tone(rating: str) -> str:
    return {Truth.TRUE: "support", Truth.FALSE: "refute", Truth.UNCLEAR: "insufficient"}[truth_of(rating)]
