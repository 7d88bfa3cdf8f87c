"""What one person may see of the inbox and of the library."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import pluralize

from factcheck.accounts.models import Role, User
from factcheck.claims import search
from factcheck.claims.models import Check, Claim, Evidence
from factcheck.library import entries
from factcheck.library.models import Entry, Story, Verdict

TRAYS = {"open": "Open", "mine": "Mine", "closed": "Closed", "not_checkable": "Not checkable", "all": "All"}
PAGE_SIZE = 50

T = TypeVar("T")


def claims_visible_to(user: User) -> QuerySet[Claim]:
    return Claim.objects.all() if user.is_reviewer else Claim.objects.filter(submitter=user)


def get_claim(user: User, claim_id: int) -> Claim:
    return get_object_or_404(claims_visible_to(user).select_related("image"), pk=claim_id)


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the inbox. A submitter's has their own claim, and nothing that tells of anyone else's."""

    claim: Claim
    status: Story.Status
    verdict: Verdict | None
    story: Story | None

    @classmethod
    def of(cls, user: User, claim: Claim, story: Story) -> "Line":
        return cls(claim, Story.Status(story.status), story.verdict, story if user.is_reviewer else None)


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    results: list[T]
    number: int
    has_next: bool

    @classmethod
    def of(cls, rows: QuerySet[Any], number: int, make: Callable[[Any], T]) -> "Page[T]":
        """Never counts, which would read every row."""
        found = list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
        return cls([make(row) for row in found[:PAGE_SIZE]], number, len(found) > PAGE_SIZE)


def inbox(user: User, page: int, show: str = "") -> Page[Line]:
    """Hottest first, or for a submitter, newest first."""
    tray = show or first_tray(user)
    trays = {"open": Q(status__in=entries.OPEN), "mine": Q(status__in=entries.OPEN, owner=user), "all": Q()}
    stories = Story.objects.filter(trays.get(tray, Q(status=tray)))
    if user.is_reviewer and tray != "all":
        stories = stories.filter(
            Exists(Check.objects.filter(claim__entry__story=OuterRef("pk"), archived=False))
        )
    if user.is_reviewer:
        stories = stories.select_related("lead__image", "owner", "verdict").order_by("-heat", "-pk")
        return Page.of(stories, page, lambda story: Line.of(user, story.lead, story))
    own = Entry.objects.filter(claim__submitter=user, story__in=stories).order_by("-pk")
    own = own.select_related("claim__image", "story__verdict")
    return Page.of(own, page, lambda entry: Line.of(user, entry.claim, entry.story))


def first_tray(user: User) -> str:
    return "open" if user.is_reviewer else "all"


def backlog(user: User) -> list[str]:
    """What the models have yet to do, such as "3 checks to read"."""
    if not user.is_reviewer:
        return []
    due = Entry.objects.filter(due_at__isnull=False).aggregate(entries=Count("*"), claims=Count("claim"))
    counts = {
        ("check", "read"): Check.objects.filter(due_at__isnull=False).count(),
        ("library item", "index"): due["entries"] - due["claims"],
        ("claim", "search for"): due["claims"],
    }
    return [
        f"{count:,} {noun}{pluralize(count)} to {verb}" for (noun, verb), count in counts.items() if count
    ]


def library(user: User, page: int, q: str) -> Page[Evidence]:
    """Newest first."""
    user.require(Role.REVIEWER, "browse the library")
    evidence = Evidence.objects.filter(search.matching(Evidence, q))
    evidence = evidence.select_related("image", "entry").order_by("-pk")
    return Page.of(evidence, page, lambda row: row)


def get_evidence(user: User, evidence_id: int) -> Evidence:
    user.require(Role.REVIEWER, "browse the library")
    return get_object_or_404(Evidence.objects.select_related("image", "entry__source"), pk=evidence_id)
