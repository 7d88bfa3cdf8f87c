"""Tags and filters that every template has."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from factcheck.accounts.models import User
from factcheck.claims import wording
from factcheck.claims.jobs.heartbeat import live_workers
from factcheck.claims.models import Image, Queue, Worker
from factcheck.paths import path_of

register = template.Library()
register.filter(wording.caption_fit)


@register.filter
def words(value: str) -> wording.Words | None:
    return wording.WORDS.get(value)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def points(gap: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{round(gap * 100):+d}".replace("-", "−")


@register.filter
def signed(gap: float) -> str:
    return f"{gap:+.3f}".replace("-", "−")


@register.filter
def web_link(url: str | None) -> str:
    """The address if it is safe to link to, which `javascript:` is not."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.simple_tag
@cache
def badge(value: str) -> SafeString:
    """A label's plain words, with an icon so that colour is never the only sign."""
    found = wording.WORDS[value]
    return format_html(
        '<span class="badge {}" title="{}">{}{}</span>', found.tone, value, icon(found.tone), found.short
    )


@register.simple_tag
def marked(text: str, findings: Iterable[Mapping[str, Any]] | None, source: str = "evidence") -> SafeString:
    """The text exactly as written, with each finding's passage marked. The first is the deciding one."""
    spans: list[tuple[int, int, bool]] = []
    for number, finding in enumerate(findings or ()):
        start, end = finding["start"], finding["end"]
        overlaps = any(start < other_end and other_start < end for other_start, other_end, _ in spans)
        if finding["source"] == source and text[start:end] == finding["passage"] != "" and not overlaps:
            spans.append((start, end, number == 0))
    parts, position = [], 0
    for start, end, deciding in sorted(spans):
        opening = '<mark class="deciding">' if deciding else "<mark>"
        parts += [escape(text[position:start]), opening, escape(text[start:end]), "</mark>"]
        position = end
    # HTML parsers drop a bare CR, which would shift the offsets of the sentences that reviewers mark.
    return SafeString("".join([*parts, escape(text[position:])]).replace("\r", "&#13;"))


@register.simple_tag
def best_worker(queue: str = Queue.MODELS) -> Worker | None:
    """The live worker that is closest to taking work."""
    order = [Worker.State.READY, Worker.State.LOADING, Worker.State.BLOCKED]
    return min(
        live_workers(Queue(queue)), key=lambda worker: order.index(Worker.State(worker.state)), default=None
    )


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, text: str) -> SafeString:
    return _nav_link(name, text, context.request.path.split("/")[1])


@lru_cache(maxsize=1024)
def _nav_link(name: str, text: str, section: str) -> SafeString:
    url = reverse(name)
    current = url.split("/")[1] == section
    return format_html(
        '<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' if current else ""), text
    )


@register.simple_tag
def thumb(user: User, image: Image | None) -> SafeString:
    if not image:
        return format_html('<span class="thumb">{}</span>', icon("text"))
    blurred = " blurred" if user.blur_images or image.graphic else ""
    url = path_of("image", image.pk, "thumb")
    return format_html('<span class="thumb{}"><img src="{}" alt="" loading="lazy"></span>', blurred, url)


@register.filter(expects_localtime=True)
def moment(time: datetime) -> str:
    return f"{time.day} {time:%b, %H:%M}"
