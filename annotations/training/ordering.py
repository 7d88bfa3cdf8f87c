"""Moves the checks that would teach the model most to the front of the review queue."""

from django.conf import settings
from django.db import transaction

from annotations.models import TrainingPolicy
from annotations.training import queries
from annotations.training.lessons import lessons_of, starting_point
from factcheck.claims.jobs.predictions import usual_rank
from factcheck.claims.models import Check, ReviewState
from factcheck.claims.models.checks import IN_QUEUE
from factcheck.claims.signals import checks_ranked
from verifier.learning.gain import most_useful
from verifier.learning.refit import refit

FRONT = 100
MOST_CONSIDERED = 3000  # Of the waiting checks, and of the labelled ones: the newest of each.
# Ahead of what any likely confidence gives, and near enough that a much repeated claim can overtake.
FIRST_RANK, LAST_RANK = 0.2, 0.3


def reorder() -> None:
    _, start = starting_point()
    newest = list(queries.labelled().order_by("-pk").values_list("pk", flat=True)[:MOST_CONSIDERED])
    lessons = lessons_of(Check.objects.filter(pk__in=newest), start.feature_version)
    examples = [lesson.example for lesson in lessons if lesson.feature_version == start.feature_version]
    # The blind sample is served in the order of its random draw.
    candidates = Check.objects.filter(
        IN_QUEUE,
        review_state=ReviewState.OPEN,
        blind_draw__gte=settings.BLIND_SHARE,
        prediction__feature_version=start.feature_version,
    )
    waiting = list(candidates.order_by("-pk").values_list("pk", "prediction__features")[:MOST_CONSIDERED])
    picks = most_useful(refit(start.head, examples), examples, [features for _, features in waiting], FRONT)
    _put_first([waiting[n][0] for n in picks])


@transaction.atomic
def _put_first(ids: list[int]) -> None:
    policy = TrainingPolicy.locked()
    ranks = {pk: FIRST_RANK + (LAST_RANK - FIRST_RANK) * place / FRONT for place, pk in enumerate(ids)}
    moved = Check.objects.filter(pk__in=[*policy.front, *ids], review_rank__isnull=False)
    rows = moved.select_for_update(of=["self"], skip_locked=True)
    checks = [
        Check(pk=pk, review_rank=ranks.get(pk, usual_rank(confidence, misfit)))
        for pk, confidence, misfit in rows.values_list(
            "pk", "confidence", "prediction__signals__out_of_context"
        )
    ]
    Check.objects.bulk_update(checks, ["review_rank"])
    checks_ranked.send(Check, checks=checks)
    policy.front = ids
    policy.save()
