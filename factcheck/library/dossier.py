"""What one person may see of a claim: its checks, its repeats and what the search found."""

from dataclasses import dataclass
from functools import cached_property

from annotations import visibility
from annotations.queries import in_full
from annotations.visibility import Seen
from factcheck.accounts.models import User
from factcheck.claims.models import Claim, Evidence, Priority, Status
from factcheck.library import entries, pairing
from factcheck.library.models import Encoded, Entry, Match
from factcheck.library.queries import Line, claims_visible_to
from verifier.labels import Label
from verifier.store import digest

STANCES = {
    "refute": "Contradicts the claim",
    "support": "Supports the claim",
    "insufficient": "Does not settle it",
    "": "No answer yet",
}
UNDER_WAY = (Status.QUEUED, Status.RUNNING)
SHOWN = 12


def stance_of(seen: Seen) -> str:
    label = seen.final_label or seen.predicted_label
    return Label(label).text_relation.value if label else ""


@dataclass(frozen=True, slots=True)
class Sighting:
    """Another claim or a piece of evidence, and how it resembles this claim."""

    match: Match
    other: Entry
    passage: str
    shows_picture: bool

    @property
    def is_conflict(self) -> bool:
        return self.match.same_photo and self.match.wording == "conflict"

    @property
    def reason(self) -> str:
        wording = self.match.wording
        if self.match.same_photo:
            captions = {
                "same": ", same words",
                "conflict": ", conflicting caption",
                "other": ", another caption",
            }
            return f"Same photo{captions.get(wording, '')}"
        if words := {"same": "Says the same", "conflict": "Alike, but conflicts"}.get(wording):
            return words
        return "Similar picture" if self.match.similar_picture else "Similar words"


class Dossier:
    """All that this person may see of one claim. Pages and replies read only from here."""

    def __init__(self, user: User, claim: Claim) -> None:
        self.user, self.claim = user, claim
        # The worker may commit between any two of these reads. In this order, work under way is never missed.
        self._was_predicting = claim.checks.filter(status__in=UNDER_WAY).exists()
        self.entry = entries.entry_of(claim)
        self._statuses = list(claim.checks.order_by("pk").values_list("pk", "status"))
        assert self.entry.story
        self.line = Line.of(user, claim, self.entry.story)

    @cached_property
    def checks(self) -> list[Seen]:
        return visibility.show(self.user, in_full(self.claim.checks.order_by("pk")), browsing=True)

    @property
    def by_stance(self) -> list[tuple[str, str, list[Seen]]]:
        paired = [seen for seen in self.checks if seen.check.evidence_id]
        groups = [
            (name, title, [s for s in paired if stance_of(s) == name]) for name, title in STANCES.items()
        ]
        return [group for group in groups if group[2]]

    @property
    def is_searching(self) -> bool:
        """A claim waits for its first prediction, and if that failed there is no search to wait for."""
        if self.entry.fingerprint:
            return self.entry.status in UNDER_WAY
        return self._was_predicting

    @property
    def waits_for_a_backlog(self) -> bool:
        if self.entry.fingerprint:
            return self.entry.priority >= Priority.BULK
        return all(seen.check.priority >= Priority.BULK for seen in self.checks)

    @property
    def is_first_search(self) -> bool:
        return not Encoded.objects.exists()

    @property
    def is_predicting(self) -> bool:
        return any(status in UNDER_WAY for _, status in self._statuses)

    @property
    def progress(self) -> str:
        """Changes when there is something new to show."""
        state = (self._statuses, self.is_searching, self.entry.searched_at, self.entry.error)
        return digest(state)

    @cached_property
    def repeats(self) -> list[Claim]:
        others = (
            claims_visible_to(self.user).filter(entry__story=self.entry.story_id).exclude(pk=self.claim.pk)
        )
        return list(others.select_related("image", "submitter").order_by("-pk")[:SHOWN])

    @property
    def conflicts(self) -> list[Sighting]:
        return sorted((s for s in self._found if s.is_conflict), key=_date)[:3]

    @property
    def sightings(self) -> list[Sighting]:
        """Other stories that are alike, and evidence with the same photo."""
        found = [s for s in self._found if s.other.claim_id or s.match.same_photo]
        return sorted(found[:SHOWN], key=_date)

    @property
    def offers(self) -> list[Sighting]:
        checked = {seen.check.evidence_id for seen in self.checks}
        return [s for s in self._found if s.other.evidence_id and s.other.evidence_id not in checked]

    @cached_property
    def _found(self) -> list[Sighting]:
        related = [
            f"{side}__{path}"
            for side in ("entry", "other")
            for path in ("claim__image", "evidence__image", "story__verdict")
        ]
        matches = Match.objects.select_related(*related).order_by("-score", "pk")
        found = [(match, match.other, match.passage) for match in matches.filter(entry=self.entry)]
        # A later claim's search finds this one, whose own search came too soon to find it.
        later = matches.filter(other=self.entry).exclude(entry__story=self.entry.story_id)[:50]
        found += [(m, m.entry, m.entry.content.text or m.entry.content.ocr) for m in later]

        ids = [other.evidence_id for _, other, _ in found if other.evidence_id]
        allowed = set(
            Evidence.objects.filter(pairing.open_to(self.user), pk__in=ids).values_list("pk", flat=True)
        )
        # That the photos are one, or that the words conflict, is most of a blind check's prediction.
        allowed -= {seen.check.evidence_id for seen in self.checks if not seen.sees_prediction}
        checked = {seen.check.evidence_id for seen in self.checks}
        one_each: dict[tuple[int | None, int | None], Sighting] = {}
        for match, other, passage in found:
            if other.claim:
                visible = self.user.is_reviewer or other.claim.submitter_id == self.user.pk
                visible &= other.story_id != self.entry.story_id
            else:
                visible = other.evidence_id in allowed
            if visible:
                shows_picture = self.user.is_reviewer or bool(other.claim) or other.evidence_id in checked
                one_each.setdefault(
                    (other.story_id, other.evidence_id), Sighting(match, other, passage, shows_picture)
                )
        return list(one_each.values())


def _date(sighting: Sighting) -> str:
    content = sighting.other.content
    return str(getattr(content, "published_on", None) or content.created_at)
