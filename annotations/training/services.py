"""Starting, stopping and following training."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotations.models import TrainingPolicy
from annotations.training import queries, versions
from factcheck.accounts import audit
from factcheck.accounts.models import User
from factcheck.claims import model_store
from factcheck.claims.jobs import handlers
from factcheck.claims.models import Job, ModelVersion, Priority, Promotion, Queue, Status

GROWTH, LEAST_GROWTH = 0.1, 20


@dataclass(frozen=True, slots=True)
class Overview:
    active: ModelVersion | None
    previous_id: int | None  # What a rollback leads to.
    policy: TrainingPolicy
    readiness: queries.Readiness
    more_to_next_candidate: int
    outdated: int
    jobs: list[Job]  # Those under way, or else the latest if it failed.
    remade: ModelVersion | None  # The version that was there already, if the latest run only made it again.


def overview(user: User) -> Overview:
    versions.require_editor(user)
    active, policy, readiness = model_store.active(), TrainingPolicy.current(), queries.readiness()
    under_way = list(queries.unfinished(Queue.TRAIN, queries.TRAIN, queries.COMPARE).order_by("pk"))
    latest = jobs(user).order_by("-pk")[:1]
    outdated = queries.outdated(active.pk if active else None).exclude(status=Status.FAILED)
    return Overview(
        active=active,
        previous_id=model_store.standing_promotions().values_list("version", flat=True)[1:].first(),
        policy=policy,
        readiness=readiness,
        more_to_next_candidate=_more_to_next_candidate(policy, readiness),
        outdated=outdated.count() if Promotion.objects.exists() else 0,
        jobs=under_way or [job for job in latest if job.status == Status.FAILED and not job.cancelled],
        remade=next(map(_remade_by, latest), None),
    )


def jobs(user: User) -> QuerySet[Job]:
    versions.require_editor(user)
    return Job.objects.filter(queue=Queue.TRAIN, kind__in=[queries.TRAIN, queries.COMPARE])


@transaction.atomic
def train(user: User, *, deep: bool = False) -> Job:
    """Queue a run, unless one of this kind is waiting or under way."""
    versions.require_editor(user)
    policy, readiness = TrainingPolicy.locked(), queries.readiness()
    if more := readiness.more_to_train:
        raise ValidationError(f"Training needs about {more} more labelled check{'s' * (more > 1)}.")
    same = queries.unfinished(Queue.TRAIN, queries.TRAIN).filter(arguments__deep=deep).first()
    return same or _queue_run(policy, readiness, user, deep)


@transaction.atomic
def train_if_due() -> None:
    policy, readiness = TrainingPolicy.locked(), queries.readiness()
    due = policy.auto_train and not _more_to_next_candidate(policy, readiness)
    if due and not queries.unfinished(Queue.TRAIN, queries.TRAIN).exists():
        _queue_run(policy, readiness, None, deep=False)


def compare(user: User, version_id: int) -> Job:
    return queue_comparison(versions.find(user, version_id))


def queue_comparison(version: ModelVersion) -> Job:
    same = queries.waiting(Queue.TRAIN, queries.COMPARE).filter(arguments__version_id=version.pk).first()
    return same or handlers.enqueue(
        queries.COMPARE, queue=Queue.TRAIN, priority=Priority.PERSON, version_id=version.pk
    )


def cancel(user: User, job_id: int) -> None:
    handlers.cancel(get_object_or_404(jobs(user), pk=job_id).pk)


@transaction.atomic
def set_policy(user: User, *, auto_train: bool | None = None, auto_promote: bool | None = None) -> None:
    versions.require_editor(user)
    policy = TrainingPolicy.locked()
    if auto_promote not in (None, policy.auto_promote):
        policy.auto_promote = not policy.auto_promote
        audit.record(
            user, audit.Action.PROMOTION, f"Turned automatic promotion {'on' if auto_promote else 'off'}"
        )
    policy.auto_train = policy.auto_train if auto_train is None else auto_train
    policy.save()
    train_if_due()


def _remade_by(job: Job) -> ModelVersion | None:
    if job.kind != queries.TRAIN or job.status != Status.DONE:
        return None
    earlier = ModelVersion.objects.filter(created_at__lt=job.created_at).only("pk")
    return earlier.filter(pk=job.arguments.get("version_id")).first()


def _more_to_next_candidate(policy: TrainingPolicy, readiness: queries.Readiness) -> int:
    wanted = policy.labels_last_time + max(LEAST_GROWTH, round(GROWTH * policy.labels_last_time))
    return max(readiness.more_to_compare, wanted - readiness.labels)


def _queue_run(policy: TrainingPolicy, readiness: queries.Readiness, user: User | None, deep: bool) -> Job:
    policy.labels_last_time = readiness.labels
    policy.save()
    priority = Priority.PERSON if user else Priority.BACKGROUND
    return handlers.enqueue(
        queries.TRAIN, queue=Queue.TRAIN, priority=priority, user_id=user.pk if user else None, deep=deep
    )
