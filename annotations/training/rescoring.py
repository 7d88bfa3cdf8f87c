"""Gives unreviewed checks the active model's answer, a slice at a time so that no other job waits."""

from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.training import queries
from annotations.training.lessons import profile_in_use
from factcheck.claims import model_store
from factcheck.claims.jobs import broker, handlers, leases
from factcheck.claims.jobs.predictions import COLUMNS, save_prediction
from factcheck.claims.models import Check, ModelVersion, Prediction, Priority, Queue, Status
from factcheck.claims.signals import checks_predicted
from verifier.labels import ImageRelation, Label
from verifier.learning.reweigh import reweigh
from verifier.types import Difference, Finding, Result

SLICE = 100


def rescore(after: int) -> None:
    """Deal with the next checks past that id, and queue a job for the rest."""
    version = model_store.active()
    version_id = version.pk if version else None
    outdated = queries.outdated(version_id).filter(status=Status.DONE)
    # An answer is recorded beside the prediction of the time, which must be the one that its author saw.
    on_screen = Q(leased_to__isnull=False, leased_until__gt=timezone.now())
    free = outdated.exclude(on_screen)
    checks = list(free.filter(pk__gt=after).select_related("prediction").order_by("pk")[:SLICE])
    results = _from_features(version, checks)
    with transaction.atomic():
        locked = free.filter(pk__in=[check.pk for check in checks]).select_for_update(of=["self"])
        unchanged = set(locked.values_list("pk", "prediction"))
        ours = [check for check in checks if (check.pk, check.prediction_id) in unchanged]
        for check in (quick := [check for check in ours if check.pk in results]):
            save_prediction(check, results[check.pk], version_id)
        if quick:
            checks_predicted.send(Check, checks=quick)
        if slow := [check.pk for check in ours if check.pk not in results]:
            Check.objects.filter(pk__in=slow).update(**leases.afresh(Priority.BACKGROUND))
            broker.announce(Queue.MODELS)
        if len(checks) == SLICE:
            handlers.enqueue(queries.RESCORE, priority=Priority.BACKGROUND, after=checks[-1].pk)
        elif outdated.filter(on_screen).exists() and not queries.waiting(Queue.IO, queries.RESCORE).exists():
            wait = settings.REVIEW_LEASE_SECONDS
            handlers.enqueue(queries.RESCORE, priority=Priority.BACKGROUND, wait=wait, after=0)


def _from_features(version: ModelVersion | None, checks: list[Check]) -> dict[int, Result]:
    if not checks or (version and version.kind == ModelVersion.Kind.SYSTEM):
        return {}
    verifier = model_store.verifier_of(version, profile_in_use())
    return {
        check.pk: result
        for check in checks
        if check.prediction and check.prediction.feature_version == verifier.feature_version
        if (result := reweigh(_result_of(check.prediction), verifier))
    }


def _result_of(prediction: Prediction) -> Result:
    stored = Result(**prediction.signals, **{name: getattr(prediction, name) for name in COLUMNS})
    findings = (
        replace(Finding(**found), differences=tuple(Difference(**each) for each in found["differences"]))
        for found in prediction.findings
    )
    return replace(
        stored,
        label=Label(prediction.label) if prediction.label else None,
        image_relation=ImageRelation(stored.image_relation),
        findings=tuple(findings),
    )
