"""The dashboard's figures. Labels from imported files count only in the label mix."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from annotations.dashboard.statistics import (
    Estimate,
    difference,
    krippendorff_alpha,
    proportion,
    weighted_mean,
)
from annotations.models import Annotation, Origin
from factcheck.accounts.models import Role, User
from factcheck.claims.models import Check, ReviewState, Status
from verifier.labels import Label

DAYS = 14
BINS = 5
# Agreement and the model's score come from this many reviews, so a large desk takes no longer.
LATEST_REVIEWS = 10_000
BELOW_ONE = 0.999999  # Keeps a confidence of 1 in the top bin.


@dataclass(frozen=True, slots=True)
class Backlog:
    to_predict: int
    failed: int
    to_review: int
    second_opinions: int
    disputes: int


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    answers: int


@dataclass(frozen=True, slots=True)
class Agreement:
    alpha: float | None
    same_label: Estimate | None  # Its count is of the checks that two people labelled independently.


@dataclass(frozen=True, slots=True)
class Bin:
    confidence: float  # The mean of those in it.
    accuracy: Estimate


@dataclass(frozen=True, slots=True)
class Sway:
    """How often people agree with the model when they can see it, and when they cannot."""

    seen: Estimate
    blind: Estimate
    difference: Estimate


@dataclass(frozen=True, slots=True)
class ModelScore:
    accuracy: Estimate | None
    confusion: dict[str, dict[str, int]]  # By the reviewer's label, then the model's.
    calibration: list[Bin]
    sway: Sway | None


@dataclass(frozen=True, slots=True)
class Figures:
    backlog: Backlog
    throughput: list[Day]
    label_mix: dict[str, int]
    agreement: Agreement
    model: ModelScore


def figures(user: User) -> Figures:
    user.require(Role.REVIEWER, "see the dashboard")
    latest = _latest()
    return Figures(_backlog(), _throughput(), _label_mix(), _agreement(latest), _model_score(latest))


def _backlog() -> Backlog:
    checks = Check.objects.filter(archived=False)
    second = checks.filter(review_state=ReviewState.SECOND).count()
    return Backlog(
        to_predict=Check.objects.filter(due_at__isnull=False).count(),
        failed=checks.filter(status=Status.FAILED).count(),
        to_review=checks.filter(awaits_review=True).count() - second,
        second_opinions=second,
        disputes=checks.filter(review_state=ReviewState.DISPUTED).count(),
    )


def _throughput() -> list[Day]:
    answers = Annotation.objects.standing().filter(is_answer=True, author__isnull=False)
    days = [timezone.localdate() - timedelta(days=back) for back in range(DAYS - 1, -2, -1)]
    starts = [timezone.make_aware(datetime.combine(day, time())) for day in days]
    # Bounds, since grouping by date would convert every row's time zone.
    since = answers.filter(created_at__gte=starts[0]).aggregate(
        **{f"day_{n}": Count("pk", filter=Q(created_at__gte=start)) for n, start in enumerate(starts)}
    )
    return [Day(day, a - b) for day, (a, b) in zip(days, pairwise(since.values()), strict=False)]


def _label_mix() -> dict[str, int]:
    # Without those that await a second opinion: on a quiet desk the mix would give the first away.
    settled = Check.objects.filter(archived=False, review_state=ReviewState.SETTLED)
    counts = dict(settled.values_list("final_label").annotate(count=Count("*")))
    return {label: counts.get(label, 0) for label in Label}


def _latest() -> Q:
    reviews = Annotation.objects.filter(author__isnull=False).order_by("-pk")
    return Q(pk__gt=reviews.values_list("pk", flat=True)[LATEST_REVIEWS:].first() or 0)


def _own_opinions() -> QuerySet[Annotation]:
    """Each person's first label for a check, where they had seen no other person's."""
    labels = Annotation.objects.standing().filter(origin=Origin.REVIEW).exclude(label="")
    earlier = labels.filter(for_check=OuterRef("for_check"), author=OuterRef("author"), pk__lt=OuterRef("pk"))
    return labels.filter(~Exists(earlier), saw_answers=False)


def _agreement(latest: Q) -> Agreement:
    repeated = (
        Annotation.objects.filter(latest).values("for_check").annotate(rows=Count("pk")).filter(rows__gt=1)
    )
    labels = defaultdict(list)
    opinions = _own_opinions().filter(latest, for_check__in=repeated.values("for_check"))
    for check_id, label in opinions.values_list("for_check", "label"):
        labels[check_id].append(label)
    units = [unit for unit in labels.values() if len(unit) > 1]
    return Agreement(krippendorff_alpha(units), proportion(sum(len(set(u)) == 1 for u in units), len(units)))


def _model_score(latest: Q) -> ModelScore:
    """Each review is set against the prediction that was newest at the time."""
    # Not while a second opinion is pending: on a quiet desk these figures would give the first away.
    opinions = _own_opinions().filter(latest, confidence__isnull=False)
    opinions = opinions.exclude(for_check__in=Check.objects.filter(review_state=ReviewState.SECOND))
    blind = opinions.filter(blind_sample=True, saw_prediction=False).order_by("-pk")
    # One row for each check: two reviewers of one check are not two tests of the model.
    rows = blind.values_list("for_check", "label", "predicted_label", "confidence")
    tests = list({pk: (truth, guess, confidence or 0.0) for pk, truth, guess, confidence in rows}.values())
    pairs = Counter((truth, guess) for truth, guess, _ in tests)
    bins = _calibration(tests)
    return ModelScore(
        accuracy=proportion(sum(truth == guess for truth, guess, _ in tests), len(tests)),
        confusion={truth: {guess: pairs[truth, guess] for guess in Label} for truth in Label},
        calibration=list(bins.values()),
        sway=_sway(opinions.filter(saw_prediction=True), bins),
    )


def _calibration(tests: list[tuple[str, str, float]]) -> dict[int, Bin]:
    bins = defaultdict(list)
    for truth, guess, confidence in tests:
        bins[int(confidence * BINS * BELOW_ONE)].append((confidence, truth == guess))
    return {
        number: Bin(sum(confidence for confidence, _ in rows) / len(rows), accuracy)
        for number, rows in sorted(bins.items())
        if (accuracy := proportion(sum(hit for _, hit in rows), len(rows)))
    }


def _sway(seen: QuerySet[Annotation], blind: dict[int, Bin]) -> Sway | None:
    """Compared within each band of confidence.

    The queue serves doubtful checks first, and blind ones at random, so the plain rates would
    differ even if the suggestion swayed nobody.
    """
    below = (When(confidence__lt=(n + 1) / (BINS * BELOW_ONE), then=n) for n in range(BINS))
    bands = seen.values_list(Case(*below)).annotate(
        hits=Count("pk", filter=Q(label=F("predicted_label"))), count=Count("pk")
    )
    pairs = [
        (rate, blind[number].accuracy)
        for number, hits, count in bands
        if number in blind and (rate := proportion(hits, count))
    ]
    if not pairs:
        return None
    weights = [one.count * other.count / (one.count + other.count) for one, other in pairs]
    when_seen, when_blind = (weighted_mean(side, weights) for side in zip(*pairs, strict=True))
    return Sway(when_seen, when_blind, difference(when_seen, when_blind))
