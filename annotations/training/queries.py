"""What the pages and the jobs both ask. Nothing here loads a model library."""

from dataclasses import dataclass
from math import ceil

from django.db.models import F, QuerySet

from annotations.models import Doubt, Split
from factcheck.claims.models import Check, Job, Queue, ReviewState, Status
from factcheck.claims.models.checks import IN_QUEUE
from verifier.learning import FEWEST_TO_COMPARE, FEWEST_TO_TRAIN

HELD_OUT = (Split.VALIDATION, Split.TEST)
HELD_OUT_SHARE = 0.3
OUTCOME = ("final_label", "final_caption", "final_image_relation")
TRAIN, COMPARE, UPKEEP, RESCORE = "train_model", "compare_model", "training_upkeep", "rescore"


def labelled() -> QuerySet[Check]:
    """Checks that can teach or test a model."""
    return Check.objects.filter(archived=False, prediction__isnull=False).exclude(
        final_label="", final_caption=""
    )


def outdated(version_id: int | None) -> QuerySet[Check]:
    """Unreviewed checks whose answer is another model's."""
    checks = Check.objects.filter(IN_QUEUE, review_state=ReviewState.OPEN, prediction__isnull=False)
    return checks.exclude(predicted_by=version_id)


def unfinished(queue: Queue, *kinds: str) -> QuerySet[Job]:
    return Job.objects.filter(queue=queue, due_at__isnull=False, kind__in=kinds)


def waiting(queue: Queue, kind: str) -> QuerySet[Job]:
    return unfinished(queue, kind).filter(status=Status.QUEUED)


def labels_for(held_out: int) -> int:
    """About how many new labels it takes to get this many more held-out ones."""
    return ceil(max(0, held_out) / HELD_OUT_SHARE)


@dataclass(frozen=True, slots=True)
class Readiness:
    """Estimates, since a check gets its split only when a run or an export needs it."""

    labels: int
    more_to_train: int
    more_to_compare: int


def readiness() -> Readiness:
    train = labelled().filter(placement__split=Split.TRAIN)[:FEWEST_TO_TRAIN].count()
    held = labelled().filter(placement__split__in=HELD_OUT)[:FEWEST_TO_COMPARE].count()
    to_train = ceil((FEWEST_TO_TRAIN - train) / (1 - HELD_OUT_SHARE))
    to_compare = max(to_train, labels_for(FEWEST_TO_COMPARE - held))
    new = labelled().filter(placement=None)[:to_compare].count()
    return Readiness(labelled().count(), max(0, to_train - new), to_compare - new)


def standing_doubts() -> QuerySet[Doubt]:
    return Doubt.objects.filter(
        for_check__archived=False, **{name: F(f"for_check__{name}") for name in OUTCOME}
    )
