from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from annotations.visibility import Seen

register = template.Library()


@register.simple_tag
def outcome(seen: Seen) -> SafeString:
    """The final labels, or why there are none to show."""
    return _outcome(
        state=seen.check.review_state,
        awaits_review=seen.check.awaits_review,
        hidden=not seen.sees_answers,
        label=seen.final_label,
        caption=seen.final_caption,
    )


@cache
def _outcome(**context: object) -> SafeString:
    return render_to_string("annotations/_outcome.html", context)
