"""Searches for one claim: what it repeats, where its photo was seen, and what evidence bears on it."""

from dataclasses import dataclass

from django.utils import timezone

from factcheck.claims.models import Check, Claim, Evidence, Priority
from factcheck.library import pairing, stories
from factcheck.library.models import Entry, Match
from factcheck.library.shelves import Shelf, picture_of, publish
from verifier.matching.encoding import Encoding, passages, version
from verifier.matching.ratings import split_fact_check
from verifier.matching.sameness import Wording, compare_wording
from verifier.matching.search import PLAUSIBLE, Hit, Query, search
from verifier.models import Models
from verifier.text import terms

MOST_KEPT = 8  # Of each shelf's hits.
MOST_FOUND = 3  # Checks made unasked for one claim. Further hits are offered.
MOST_COMPARED = 3  # Of each shelf's hits, by the text model, which is the slow step.
SAME_WORDS_COSINE = 0.7
EVIDENCE_COSINE = 0.25
# Fewer terms than this say nothing apart from their picture: "Look at this".
STANDS_ALONE = 4
MOSTLY_WORDS = 8  # A picture with this many terms in it is a screenshot or a meme.


@dataclass(frozen=True, slots=True)
class Found:
    matches: list[Match]
    repeats: Match | None


def look_up(entry: Entry, encoding: Encoding, claims: Shelf, evidence: Shelf, models: Models) -> Found:
    """Runs the models, and writes nothing."""
    query, matches = Query(entry.words, encoding, picture_of(entry)), []
    for shelf, cosine in ((claims, SAME_WORDS_COSINE), (evidence, EVIDENCE_COSINE)):
        shelf.refresh()
        hits = [
            hit
            for hit in search(query, shelf, models, besides=entry.pk, least_cosine=cosine)
            if hit.plausible and not _only_a_like_layout(entry, shelf.entries[hit.key], hit)
        ]
        for rank, hit in enumerate(hits[:MOST_KEPT]):
            # Texts on two subjects can read as a conflict, so a look-alike picture is not enough.
            alike = shelf is claims and rank < MOST_COMPARED and hit.chance >= PLAUSIBLE
            compare = hit.same_photo or alike
            matches.append(_match(entry, shelf.entries[hit.key], hit, models if compare else None))
    return Found(matches, next((match for match in matches if _is_repeat(match, models)), None))


def record(entry: Entry, found: Found, models: Models) -> None:
    """Call this inside a transaction."""
    assert entry.claim
    others = Entry.objects.filter(pk__in=[match.other_id for match in found.matches])
    present = set(others.values_list("pk", flat=True))  # Some may have been erased meanwhile.
    matches = [match for match in found.matches if match.other_id in present]
    good = [match.other.evidence_id for match in matches if match.confident]
    if (repeat := found.repeats) and repeat.other_id in present and repeat.other.claim:
        # What was found for the claim in its first wording holds for this one, in whatever language.
        good += repeat.other.matches.filter(confident=True).values_list("other__evidence", flat=True)
        adds_nothing = repeat.same_photo or not entry.claim.image_id
        if stories.join_if_free(entry.claim, repeat.other.claim) and adds_nothing:
            publish({entry: None}, version(models))
    entry.matches.all().delete()
    Match.objects.bulk_create(matches)
    Entry.objects.filter(pk=entry.pk).update(searched_at=timezone.now())
    if entry.claim.checks.filter(evidence=None).exists():
        priority = Priority.PERSON if entry.priority < Priority.BULK else Priority.BULK
        _make_checks(entry.claim, [pk for pk in good if pk], priority)


def caption(content: Claim | Evidence) -> str:
    if isinstance(content, Claim):
        return content.text.strip() or content.ocr
    reviewed, _, body = split_fact_check(content.text)
    opening = next((span.of(body) for span in passages(body[:2_000])), "")
    return reviewed or opening or content.title or content.ocr


def _only_a_like_layout(entry: Entry, other: Entry, hit: Hit) -> bool:
    """To the picture model, any two screenshots of text are alike."""
    wordy = all(len(terms(each.content.ocr)) >= MOSTLY_WORDS for each in (entry, other))
    return wordy and not hit.same_photo and hit.chance < PLAUSIBLE


def _match(entry: Entry, other: Entry, hit: Hit, models: Models | None) -> Match:
    is_document = other.evidence is not None and not split_fact_check(other.evidence.text)[0]
    mine, theirs = caption(entry.content), (is_document and hit.passage) or caption(other.content)
    return Match(
        entry=entry,
        other=other,
        score=hit.score,
        confident=hit.confident,
        same_photo=hit.same_photo,
        similar_picture=hit.similar_picture,
        wording=compare_wording(mine, theirs, models) if models and mine and theirs else "",
        passage=theirs[:2_000],
    )


def _is_repeat(match: Match, models: Models) -> bool:
    """A repeat inherits a verdict, so in doubt the answer is no."""
    mine, theirs = match.entry.claim, match.other.claim
    if not (mine and theirs):
        return False
    if not (match.entry.words or match.other.words):
        return match.same_photo
    if match.wording != Wording.SAME:
        return False
    if mine.image_id == theirs.image_id and mine.image_link == theirs.image_link and mine.ocr == theirs.ocr:
        return True
    # Words inside a picture are part of the claim too, beside its caption.
    inside = [claim.ocr if claim.text.strip() else "" for claim in (mine, theirs)]
    if max(len(terms(text)) for text in inside) >= STANDS_ALONE and (
        compare_wording(inside[0], inside[1], models) is not Wording.SAME
    ):
        return False
    # One caption under two different photos makes two claims.
    two_photos = mine.is_captioned and theirs.is_captioned
    return match.same_photo or (not two_photos and len(terms(caption(mine))) >= STANDS_ALONE)


def _make_checks(claim: Claim, good: list[int], priority: Priority) -> None:
    usable = Evidence.objects.filter(pairing.open_to(claim.submitter), pairing.shareable()).in_bulk(good)
    room = MOST_FOUND - claim.checks.filter(pairing=Check.Pairing.FOUND).count()
    for pk in good:
        if pk in usable and room > 0:
            room -= pairing.pair(claim, usable[pk], Check.Pairing.FOUND, priority)[1]
