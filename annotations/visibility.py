"""Who may see a prediction, and other people's answers. Every page, filter, sort and reply asks here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.models import Annotation, Exposure
from annotations.subqueries import named_in
from factcheck.accounts.models import User
from factcheck.claims.models import Check, Prediction, ReviewState


@lru_cache(maxsize=1024)
def answered_by(user: User) -> Q:
    """Checks to which this person's answer stands."""
    return named_in(Annotation.objects.standing().filter(author=user, is_answer=True))


@lru_cache(maxsize=1024)
def exposed_to(user: User, kind: Exposure.Kind) -> Q:
    return named_in(Exposure.objects.filter(user=user, kind=kind))


def prediction_visible(user: User) -> Q:
    """A check in the blind sample hides its prediction from all who could still review it blind."""
    return (
        Q(awaits_review=False)
        | Q(blind_draw__gte=settings.BLIND_SHARE)
        | Q(claim__submitter=user)
        | exposed_to(user, Exposure.Kind.PREDICTION)
        | answered_by(user)
    )


def answers_visible(user: User, *, browsing: bool = False) -> Q:
    """A first answer is hidden from all who could still give the second.

    An editor, or the uploader, can look anyway, and is then no longer asked. That takes opening the
    check or calling the API: `browsing` past it in a list must not cost the desk a second reviewer.
    """
    visible = (
        ~Q(review_state=ReviewState.SECOND) | exposed_to(user, Exposure.Kind.ANSWERS) | answered_by(user)
    )
    if browsing and user.is_reviewer:
        return visible
    not_asked = ~Q(leased_to=user, leased_until__gt=timezone.now())
    return visible | (not_asked if user.is_editor else not_asked & Q(claim__submitter=user))


@dataclass(frozen=True, slots=True)
class Seen:
    """A check as one person may see it. Templates and serializers read the delicate parts only from here."""

    check: Check
    sees_prediction: bool
    sees_answers: bool

    @property
    def blind(self) -> bool:
        return not self.sees_prediction

    @property
    def prediction(self) -> Prediction | None:
        return self.check.prediction if self.sees_prediction else None

    @property
    def predicted_label(self) -> str:
        return self.check.predicted_label if self.sees_prediction else ""

    @property
    def confidence(self) -> float | None:
        return self.check.confidence if self.sees_prediction else None

    @property
    def final_label(self) -> str:
        return self.check.final_label if self.sees_answers else ""

    @property
    def final_caption(self) -> str:
        return self.check.final_caption if self.sees_answers else ""

    @property
    def final_image_relation(self) -> str:
        return self.check.final_image_relation if self.sees_answers else ""


def to_anyone(check: Check) -> Seen:
    """What is hidden from nobody, and so may go where the desk cannot tell who reads it."""
    blind = check.awaits_review and check.in_blind_sample
    return Seen(check, not blind, check.review_state != ReviewState.SECOND)


def judge(user: User, checks: Iterable[Check], *, browsing: bool = False) -> list[Seen]:
    """What this person may see of each check, without showing it."""
    checks = list(checks)
    # Most checks hide nothing from anyone, and need no query.
    blind = [check.pk for check in checks if check.awaits_review and check.in_blind_sample]
    second = [check.pk for check in checks if check.review_state == ReviewState.SECOND]
    no_prediction = _failing(blind, prediction_visible(user)) if blind else ()
    no_answers = _failing(second, answers_visible(user, browsing=browsing)) if second else ()
    return [Seen(check, check.pk not in no_prediction, check.pk not in no_answers) for check in checks]


def show(user: User, checks: Iterable[Check], *, browsing: bool = False) -> list[Seen]:
    """What this person may see of each check, recording that they have seen it."""
    shown = judge(user, checks, browsing=browsing)
    exposures = {
        (seen.check.pk, Exposure.Kind.PREDICTION)
        for seen in shown
        if seen.sees_prediction and seen.check.prediction_id and seen.check.in_blind_sample
    } | {
        (seen.check.pk, Exposure.Kind.ANSWERS)
        for seen in shown
        if seen.sees_answers and seen.check.review_state != ReviewState.OPEN and seen.check.in_second_sample
    }
    if exposures and user.is_reviewer:
        known = Exposure.objects.filter(user=user, for_check__in=[pk for pk, _ in exposures])
        _record(user, exposures - set(known.values_list("for_check", "kind")))
    return shown


def record_export(user: User, checks: QuerySet[Check]) -> None:
    """An export holds everything, so whoever takes it can no longer review its checks unswayed."""
    waiting = checks.filter(awaits_review=True)
    blind = waiting.filter(blind_draw__lt=settings.BLIND_SHARE, prediction__isnull=False)
    _record(user, ((pk, Exposure.Kind.PREDICTION) for pk in blind.values_list("pk", flat=True)))
    second = waiting.filter(review_state=ReviewState.SECOND)
    _record(user, ((pk, Exposure.Kind.ANSWERS) for pk in second.values_list("pk", flat=True)))


def _failing(check_ids: list[int], rule: Q) -> set[int]:
    return set(check_ids) - set(Check.objects.filter(rule, pk__in=check_ids).values_list("pk", flat=True))


def _record(user: User, exposures: Iterable[tuple[int, str]]) -> None:
    rows = [Exposure(for_check_id=pk, user=user, kind=kind) for pk, kind in exposures]
    Exposure.objects.bulk_create(rows, ignore_conflicts=True)
