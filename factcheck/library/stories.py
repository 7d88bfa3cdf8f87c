"""Keeps each claim with its repeats. Callers open the transaction."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import reduce

from django.db.models import F, QuerySet

from factcheck.claims.models import Check, Claim
from factcheck.library.models import Entry, Revision, Story

HALF_LIFE_SECONDS = 24 * 3600
HEAD_START = 0.15  # In the review queue, for each doubling of a story's count. Confidence runs from 0 to 1.


def heat_of(time: datetime) -> float:
    """A story's heat is log2 of the sum of 2 ** this over its claims.

    So two claims yesterday weigh as much as one today, and the order never needs working out again.
    """
    return time.timestamp() / HALF_LIFE_SECONDS


def story_of(claim: Claim) -> Story:
    return Story(lead=claim, last_at=claim.created_at, heat=heat_of(claim.created_at))


def locked(*claims: Claim) -> list[Story]:
    """Each claim's story, which nobody else can change until the transaction ends."""
    Revision.take()
    return [Story.objects.select_related("lead").get(entries__claim=claim) for claim in claims]


def join_if_free(claim: Claim, repeated: Claim) -> bool:
    """Search moves only a claim that stands alone, and that no person has ruled on."""
    mine, theirs = locked(claim, repeated)
    free = mine != theirs and mine.count == 1 and not mine.split
    if moved := free and mine.status in (Story.Status.NEW, Story.Status.CHECKING):
        merge(mine, theirs)
    return moved


def merge(story: Story, into: Story) -> None:
    count = story.count + into.count
    for each in (story, into):
        _shift_rank(Check.objects.filter(claim__entry__story=each), each.count, count)
    story.entries.update(story=into)
    into.lead = min(story.lead, into.lead, key=lambda claim: (claim.created_at, claim.pk))
    into.count, into.last_at = count, max(story.last_at, into.last_at)
    into.heat = _sum(story.heat, into.heat)
    into.owner_id = into.owner_id or story.owner_id
    if into.status == Story.Status.NEW or (story.verdict_id and not into.verdict_id):
        into.status, into.verdict_id = story.status, story.verdict_id
    into.save()
    story.delete()


def detach(claim: Claim, *, by_hand: bool) -> list[int]:
    """Give the claim a story of its own, with the verdict if it was written on it. Returns both leads."""
    (story,) = locked(claim)
    if story.count == 1:
        return []
    alone = story_of(claim)
    if story.verdict and story.verdict.claim_id == claim.pk:
        alone.status, alone.verdict, alone.owner_id = story.status, story.verdict, story.owner_id
        story.status, story.verdict = Story.Status.NEW, None
    alone.split, story.split = by_hand, story.split or by_hand
    alone.save()
    Entry.objects.filter(claim=claim).update(story=alone)
    _shift_rank(claim.checks.all(), story.count, 1)
    _recount(story)
    return [claim.pk, story.lead_id]


def remove(claim: Claim) -> list[int]:
    """Delete the claim's entry. Returns the lead of what is left of its story."""
    (story,) = locked(claim)
    Entry.objects.filter(claim=claim).delete()
    if story.count == 1:
        story.delete()
        return []
    _recount(story)
    # The verdict's wording began as this claim's own words.
    heir = Claim.objects.get(pk=story.lead_id)
    wording = heir.text.strip() or heir.ocr.strip() or "A picture"
    claim.verdicts.filter(pk=story.verdict_id or 0).update(claim=heir, wording=wording)
    return [story.lead_id]


def give_head_start(checks: Sequence[Check]) -> None:
    """Call this when these checks have just had their `review_rank` set."""
    repeated = Check.objects.filter(pk__in=[check.pk for check in checks], claim__entry__story__count__gt=1)
    by_count = defaultdict(list)
    for pk, count in repeated.values_list("pk", "claim__entry__story__count"):
        by_count[count].append(pk)
    for count, ids in by_count.items():
        _shift_rank(Check.objects.filter(pk__in=ids), 1, count)


def _shift_rank(checks: QuerySet[Check], old_count: int, new_count: int) -> None:
    # In steps, so that a story of thousands is not rewritten for each new repeat.
    if doublings := new_count.bit_length() - old_count.bit_length():
        checks.update(review_rank=F("review_rank") - doublings * HEAD_START)


def _recount(story: Story) -> None:
    members = sorted(Claim.objects.filter(entry__story=story).values_list("created_at", "pk"))
    _shift_rank(Check.objects.filter(claim__entry__story=story), story.count, len(members))
    story.lead_id, story.count, story.last_at = members[0][1], len(members), members[-1][0]
    story.heat = reduce(_sum, (heat_of(time) for time, _ in members))
    story.save()


def _sum(first: float, second: float) -> float:
    return max(first, second) + math.log2(1 + 2 ** -abs(first - second))
