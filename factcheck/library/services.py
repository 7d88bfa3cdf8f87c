"""What people can do to a claim and its repeats."""

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404

from factcheck.accounts.models import Role, User
from factcheck.claims import evidence_store
from factcheck.claims.models import Check, Claim, Event, Evidence, Priority
from factcheck.config import MB, limits
from factcheck.library import entries, links, pairing, stories
from factcheck.library.models import Entry, Story, Verdict
from factcheck.library.shelving import keep_image
from verifier.images import ImageError


@transaction.atomic
def triage(user: User, claim: Claim, *, status: str | None = None, owner: str | None = None) -> None:
    """Set the status, the owner, or both. An empty owner is nobody."""
    user.require(Role.REVIEWER, "sort the inbox")
    story = _story(claim)
    if owner is not None and owner.casefold() != str(story.owner or "").casefold():
        person = User.objects.filter(username__iexact=owner).first()
        if owner and not (person and person.is_reviewer):
            raise ValidationError({"owner": f"No active reviewer is called {owner}."})
        if {story.owner, person} - {user, None}:
            user.require(Role.EDITOR, "change what other people own")
        story.owner = person
        if person and story.status == Story.Status.NEW and status in (None, story.status):
            status = Story.Status.CHECKING
        _note(user, claim, f"gave the claim to {person or 'nobody'}")
    if status is not None and status != story.status:
        if status == Story.Status.CLOSED:
            raise ValidationError({"status": "A claim is closed by giving it a verdict."})
        if story.verdict_id:
            user.require(Role.EDITOR, "reopen a closed claim")
        story.status, story.verdict = status, None
        _note(user, claim, f"set the claim to {story.get_status_display().lower()}")
    story.save()


@transaction.atomic
def close(
    user: User, claim: Claim, *, verdict: str, rationale: str, wording: str = "", url: str = ""
) -> Verdict:
    user.require(Role.EDITOR, "give a verdict")
    if not (wording := wording.strip() or claim.text.strip() or claim.ocr.strip()):
        raise ValidationError({"wording": "This claim is only a picture. Say in a sentence what it claims."})
    story = _story(claim)
    given = claim.verdicts.create(value=verdict, wording=wording, rationale=rationale, url=url, author=user)
    story.verdict, story.status, story.owner = given, Story.Status.CLOSED, story.owner or user
    story.save()
    _note(user, claim, f"closed the claim as {str(given).lower()}")
    return given


@transaction.atomic
def split(user: User, claim: Claim) -> None:
    """Take a claim out of a group of repeats, for good."""
    user.require(Role.REVIEWER, "split repeats")
    story = _story(claim)
    if story.count == 1:
        raise ValidationError("This claim has no repeats.")
    if story.verdict and story.verdict.claim_id == claim.pk:
        user.require(Role.EDITOR, "take a verdict away from its repeats")
    entries.split(claim)
    _note(user, claim, "split the claim from its repeats")


@transaction.atomic
def join(user: User, claim: Claim, repeated: Claim) -> None:
    """Make one group of the two claims and their repeats."""
    user.require(Role.REVIEWER, "group repeats")
    mine, theirs = _story(claim), _story(repeated)
    if mine == theirs:
        return
    if mine.verdict_id and theirs.verdict_id:
        raise ValidationError("Both claims have a verdict. Reopen one of them first.")
    stories.merge(mine, theirs)
    _note(user, claim, "marked the claim as a repeat")


def search_again(claim: Claim) -> None:
    entry = entries.entry_of(claim)
    # Its own prediction may have failed, or be far down a backlog.
    Entry.objects.filter(pk=entry.pk, fingerprint="").update(fingerprint=entries.fingerprint(claim))
    entries.queue(Entry.objects.filter(pk=entry.pk), Priority.PERSON)


def add_check(
    user: User, claim: Claim, *, evidence_id: int = 0, evidence: str = "", evidence_image: File | None = None
) -> Check:
    """Check the claim against evidence that is on the desk, or against new text, a link or an image."""
    if evidence_id and (evidence or evidence_image):
        raise ValidationError(
            {"evidence_id": "Name evidence that is on the desk, or give new evidence: not both."}
        )
    return _choose(user, claim, evidence_id) if evidence_id else _add(user, claim, evidence, evidence_image)


@transaction.atomic
def _choose(user: User, claim: Claim, evidence_id: int) -> Check:
    evidence = get_object_or_404(Evidence.objects.filter(pairing.open_to(user)), pk=evidence_id)
    if not Evidence.objects.filter(pairing.shareable(), pk=evidence_id).exists() and not claim.private:
        Claim.objects.filter(pk=claim.pk).update(private=True)
        _note(user, claim, "marked it private, by adding evidence that came with a private claim")
    return _pair(user, claim, evidence)


def _add(user: User, claim: Claim, text: str, image: File | None) -> Check:
    if refusal := limits().refusal("evidence_characters", len(text), "The evidence"):
        raise ValidationError({"evidence": refusal})
    try:
        picture = keep_image(image.read(int(limits().image_mb * MB) + 1)) if image else None
    except ImageError as error:
        raise ValidationError({"evidence_image": ValidationError(str(error))}) from error
    with transaction.atomic():
        if not (evidence := evidence_store.keep(Evidence(text=text, image=picture))):
            raise ValidationError({"evidence": "Give the evidence's text, its link or its image."})
        check = _pair(user, claim, evidence)
        links.fetch_first([check])
    return check


def _pair(user: User, claim: Claim, evidence: Evidence) -> Check:
    check, is_new = pairing.pair(claim, evidence, Check.Pairing.CHOSEN, Priority.PERSON)
    if is_new:
        Event.objects.create(for_check=check, actor=user, description="chose this evidence")
    return check


def _story(claim: Claim) -> Story:
    entries.entry_of(claim)
    return stories.locked(claim)[0]


def _note(user: User, claim: Claim, description: str) -> None:
    """The claim's submitter can read this, so it must tell nothing of other people's claims."""
    Event.objects.create(for_check=claim.checks.earliest("pk"), actor=user, description=description)
