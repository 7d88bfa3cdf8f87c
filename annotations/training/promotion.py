"""Which model answers on the desk."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations.models import TrainingPolicy
from annotations.training import queries
from annotations.training.versions import name_of, require_editor
from factcheck.accounts import audit
from factcheck.accounts.models import User
from factcheck.claims import model_store
from factcheck.claims.jobs import broker, handlers
from factcheck.claims.models import ModelVersion, Priority, Promotion, Queue


@transaction.atomic
def promote(user: User, version_id: int) -> None:
    require_editor(user)
    TrainingPolicy.locked()
    version = get_object_or_404(ModelVersion, pk=version_id)
    if version.comparison is None:
        raise ValidationError(f"{version} cannot be promoted until a worker has loaded and scored it.")
    if version.pk != model_store.active_id():
        activate(user, version)


def activate(user: User | None, version: ModelVersion) -> None:
    """The caller holds the policy's lock."""
    detail = f"Promoted {name_of(version.pk)}, replacing {name_of(model_store.active_id())}"
    Promotion.objects.create(version=version, by=user)
    _changed(user, detail)


@transaction.atomic
def roll_back(user: User, expected: int | None = None) -> None:
    """Undo the latest promotion. Naming the version to leave makes a second click harmless."""
    require_editor(user)
    policy = TrainingPolicy.locked()
    latest = model_store.standing_promotions().first()
    if not latest:
        raise ValidationError("The shipped model is active, so there is nothing to roll back.")
    if expected not in (None, latest.version_id):
        raise ValidationError(f"Version {expected} is no longer active, so nothing was rolled back.")
    latest.rolled_back_at = timezone.now()
    latest.save()
    # Otherwise the next candidate, which is much the same model, would undo this.
    policy.auto_promote = False
    policy.save()
    _changed(user, f"Rolled back from {name_of(latest.version_id)} to {name_of(model_store.active_id())}")


def start_rescoring() -> None:
    due = queries.waiting(Queue.IO, queries.RESCORE).filter(arguments__after=0, due_at__lte=timezone.now())
    if not due.exists():
        handlers.enqueue(queries.RESCORE, priority=Priority.BACKGROUND, after=0)


def _changed(user: User | None, detail: str) -> None:
    audit.record(user, audit.Action.PROMOTION, detail)
    start_rescoring()
    broker.announce(Queue.MODELS)
