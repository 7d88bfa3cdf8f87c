"""Giving an answer to a check, and taking it back."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations import settlement, visibility
from annotations.models import Annotation, Origin
from factcheck.accounts.models import Role, User
from factcheck.claims.models import Check, ReviewState
from verifier.labels import Label

CONTENT = ("label", "image_relation", "caption", "note", "marks")


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    label: str = ""
    image_relation: str = ""
    caption: str = ""
    note: str = ""
    marks: Sequence[Sequence[int]] = ()
    seconds: float | None = None
    request_key: str = ""  # Chosen by the sender, so that a retry is known for one however late it comes.


@transaction.atomic
def annotate(user: User, check_id: int, answer: Answer) -> tuple[Annotation, bool]:
    """Record an answer, and say whether it is new. An editor's answer to a dispute decides it."""
    user.require(Role.REVIEWER, "label checks")
    check = _lock(check_id)
    _validate(check, answer)
    if answer.request_key and (
        sent := check.annotations.filter(author=user, request_key=answer.request_key).first()
    ):
        return sent, False
    earlier = settlement.standing(check)
    annotation = _build(user, check, answer, earlier)
    last = next((other for other in reversed(earlier) if other.author_id == user.pk), None)
    repeated = last and all(getattr(last, field) == getattr(annotation, field) for field in CONTENT)
    if last and repeated and annotation.origin != Origin.DECISION:
        return last, False
    annotation.save()
    if annotation.is_answer and check.leased_to_id == user.pk:
        check.leased_to = None
    settlement.settle(check, [*earlier, annotation], also=["leased_to"])
    return annotation, True


@transaction.atomic
def retract(user: User, check_id: int, annotation_id: int) -> Annotation:
    """Undo one's own annotation. Both it and the retraction stay on record."""
    user.require(Role.REVIEWER, "undo labels")
    check = _lock(check_id)
    annotation = get_object_or_404(check.annotations, pk=annotation_id, retracts=None)
    if annotation.author_id != user.pk:
        raise PermissionDenied("You can undo only your own labels.")
    retraction, _ = check.annotations.get_or_create(
        retracts=annotation, defaults={"origin": Origin.RETRACTION, "author": user, "is_answer": False}
    )
    settlement.settle(check)
    return retraction


def _lock(check_id: int) -> Check:
    return get_object_or_404(Check.objects.select_for_update(), pk=check_id)


def _validate(check: Check, answer: Answer) -> None:
    if not (answer.label or answer.caption or answer.note.strip()):
        raise ValidationError({"label": f"Choose one of {', '.join(Label)}."})
    if answer.label and not check.evidence_id:
        raise ValidationError({"label": "This check has no evidence, so none of the five labels applies."})
    if answer.caption and not check.claim.is_captioned:
        raise ValidationError({"caption": "A caption label needs a claim with both text and an image."})
    if answer.marks:
        length = len(check.evidence.text) if check.evidence else 0
        if not all(0 <= start < end <= length for start, end in answer.marks):
            raise ValidationError(
                {"marks": f"Each mark is [start, end] within the evidence's {length} characters."}
            )


def _build(user: User, check: Check, answer: Answer, earlier: list[Annotation]) -> Annotation:
    (seen,) = visibility.judge(user, [check], browsing=True)
    decides = (
        user.is_editor and check.review_state == ReviewState.DISPUTED and bool(answer.label or answer.caption)
    )
    seconds = answer.seconds
    if seconds is None and check.leased_to_id == user.pk and check.leased_at:
        seconds = (timezone.now() - check.leased_at).total_seconds()
    return Annotation(
        for_check=check,
        author=user,
        origin=Origin.DECISION if decides else Origin.REVIEW,
        label=answer.label,
        image_relation=answer.image_relation if answer.label == Label.REFUTE else "",
        caption=answer.caption,
        note=answer.note,
        marks=sorted([start, end] for start, end in answer.marks),
        is_answer=bool(answer.label if check.evidence_id else answer.caption),
        prediction_id=check.prediction_id,
        predicted_label=check.predicted_label,
        confidence=check.confidence,
        saw_prediction=seen.sees_prediction and check.prediction_id is not None,
        saw_answers=seen.sees_answers
        and any(other.is_answer and other.author_id != user.pk for other in earlier),
        blind_sample=check.in_blind_sample,
        seconds=seconds,
        request_key=answer.request_key,
    )
