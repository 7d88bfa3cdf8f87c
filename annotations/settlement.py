"""What a check's annotations settle on."""

from collections.abc import Sequence

from annotations.models import Annotation, Origin
from factcheck.claims.models import Check, ReviewState
from factcheck.claims.signals import final_label_changed
from verifier.labels import Label

FIELDS = ["review_state", "awaits_review", "final_label", "final_image_relation", "final_caption"]


def opinions(annotations: Sequence[Annotation], field: str) -> set[str]:
    """The values in play for one field: each person's latest, since the last editor's decision.

    `annotations` are the standing ones, oldest first. A file's value counts only until a person gives one.
    """
    imported: set[str] = set()
    latest: dict[int | None, str] = {}
    for annotation in annotations:
        if not (value := getattr(annotation, field)):
            continue
        if annotation.origin == Origin.IMPORT:
            imported = {value}
            continue
        if annotation.origin == Origin.DECISION:
            latest.clear()
        latest[annotation.author_id] = value
    return set(latest.values()) or imported


def apply(check: Check, annotations: Sequence[Annotation]) -> None:
    """Set FIELDS on the check, unsaved, from its standing annotations, oldest first."""
    labels, captions, pictures = (
        opinions(annotations, field) for field in ("label", "caption", "image_relation")
    )
    check.final_label, check.final_caption = _agreed(labels), _agreed(captions)
    check.final_image_relation = _agreed(pictures) if check.final_label == Label.REFUTE else ""
    answers = [annotation for annotation in annotations if annotation.is_answer]
    reviewers = {answer.author_id for answer in answers if answer.origin != Origin.IMPORT}
    decided = any(answer.origin == Origin.DECISION for answer in answers)
    if len(labels) > 1 or len(captions) > 1:
        check.review_state = ReviewState.DISPUTED
    elif not answers:
        check.review_state = ReviewState.OPEN
    elif len(reviewers) == 1 and check.in_second_sample and not decided:
        check.review_state = ReviewState.SECOND
    else:
        check.review_state = ReviewState.SETTLED
    check.awaits_review = check.review_state in (ReviewState.OPEN, ReviewState.SECOND) and check.is_reviewable


def settle(
    check: Check, annotations: Sequence[Annotation] | None = None, *, also: Sequence[str] = ()
) -> None:
    """Work out and save the outcome, with the fields in `also`. The caller holds the check's lock."""
    before = (check.final_label, check.final_caption)
    apply(check, standing(check) if annotations is None else annotations)
    check.save(update_fields=[*FIELDS, *also])
    if (check.final_label, check.final_caption) != before:
        final_label_changed.send(Check, check=check)


def standing(check: Check) -> list[Annotation]:
    return list(Annotation.objects.standing().filter(for_check=check).order_by("pk"))


def _agreed(values: set[str]) -> str:
    return next(iter(values)) if len(values) == 1 else ""
