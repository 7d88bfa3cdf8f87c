"""Turns one upload, from the form or the API, into checks."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from factcheck.accounts.models import User
from factcheck.claims import evidence_store, image_links, image_store, search
from factcheck.claims.jobs import broker
from factcheck.claims.models import Check, Claim, Evidence, Image, Priority, Queue
from factcheck.claims.signals import checks_submitted
from factcheck.claims.tags import tags_named
from factcheck.config import limits
from verifier.images import ImageError


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """Each of several claim images makes a claim of its own, with the same text and evidence."""

    claim: str = ""
    claim_image: Sequence[File] = ()
    evidence: str = ""
    evidence_image: File | None = None
    claim_image_link: str = ""  # In place of a file. The worker fetches it.
    evidence_image_link: str = ""
    source_url: str = ""
    tags: Sequence[str] = ()
    external_id: str = ""
    urgent: bool = False
    private: bool = False


def submit(user: User | None, submission: Submission, *, priority: Priority = Priority.PERSON) -> list[Check]:
    """Store all of it, or raise ValidationError with each field's problems and store nothing."""
    claim_images, evidence_images = _validate(submission)
    for file, image in (*claim_images, *evidence_images):
        image_store.keep(image, _read(file))
    with transaction.atomic():
        evidence = evidence_store.keep(
            Evidence(
                text=submission.evidence,
                image=next((i for _, i in evidence_images), None),
                image_link=submission.evidence_image_link,
            )
        )
        images: list[Image | None] = [image for _, image in claim_images]
        checks = [_create(user, submission, image, evidence, priority) for image in images or [None]]
        search.index(Check.objects.filter(pk__in=[check.pk for check in checks]))
        checks_submitted.send(Check, checks=checks)
        broker.announce(Queue.MODELS)
    return checks


def _create(
    user: User | None,
    submission: Submission,
    image: Image | None,
    evidence: Evidence | None,
    priority: Priority,
) -> Check:
    claim = Claim.objects.create(
        text=submission.claim,
        image=image,
        image_link=submission.claim_image_link,
        link=submission.source_url,
        submitter=user,
        private=submission.private,
    )
    if submission.tags:
        claim.tags.set(tags_named(submission.tags))
    check = Check(
        claim=claim,
        evidence=evidence,
        external_id=submission.external_id,
        urgent=submission.urgent,
        priority=priority,
    )
    check.awaits_review = check.is_reviewable
    if submission.claim_image_link or submission.evidence_image_link:
        check.due_at = None
    check.save()
    if check.due_at is None:
        image_links.fetch_later([check.pk], priority)
    return check


def _validate(submission: Submission) -> tuple[list[tuple[File, Image]], list[tuple[File, Image]]]:
    errors: dict[str, list[str]] = {}
    if not submission.claim.strip() and not (submission.claim_image or submission.claim_image_link):
        errors["claim"] = ["Give the post's text, its image, or both."]
    for field, text in (("claim", submission.claim), ("evidence", submission.evidence)):
        if refusal := limits().refusal(f"{field}_characters", len(text), f"The {field}"):
            errors[field] = [refusal]
    claim_images = _inspect(submission.claim_image, "claim_image", errors)
    evidence_images = _inspect(
        [submission.evidence_image] if submission.evidence_image else [], "evidence_image", errors
    )
    if errors:
        raise ValidationError(
            {field: [ValidationError(m) for m in messages] for field, messages in errors.items()}
        )
    return claim_images, evidence_images


def _inspect(files: Sequence[File], field: str, errors: dict[str, list[str]]) -> list[tuple[File, Image]]:
    images = []
    for file in files:
        try:
            image_store.check_size(_read(file, image_store.HEAD_BYTES), file.size)
            images.append((file, image_store.inspect(_read(file))))
        except ImageError as error:
            errors.setdefault(field, []).append(f"{file.name}: {error}")
    return images


def _read(file: File, size: int = -1) -> bytes:
    file.seek(0)
    return file.read(size)
