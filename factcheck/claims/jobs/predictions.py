"""Runs the verifier on leased checks, and records what it says."""

import logging
import time
from dataclasses import asdict
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet

from factcheck.claims import evidence_store, image_store, model_store, search
from factcheck.claims.jobs import leases
from factcheck.claims.jobs.heartbeat import Heartbeat
from factcheck.claims.jobs.switching import Switch, explain
from factcheck.claims.models import Check, Claim, ModelVersion, Prediction, Priority, Worker
from factcheck.claims.models.content import Content
from factcheck.claims.signals import checks_predicted, model_loaded, verifier_ran
from verifier.matching.ratings import heed_rating
from verifier.types import Case, Failure, ModelsUnavailable, Result

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

logger = logging.getLogger(__name__)

DOWNLOAD_RETRY_SECONDS = 30
# The fields of a result that are not kept among a prediction's signals.
COLUMNS = ("model_version", "confidence", "probabilities", "features", "feature_version")


def load_verifier(version: ModelVersion | None, previous: "Verifier | None" = None) -> "Verifier":
    verifier = model_store.verifier_of(version)
    if previous:
        verifier.models.adopt(previous.models)
        verifier.prepare()
    return verifier


class PredictionRunner:
    def __init__(self, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat
        self.verifier: Verifier | None = None
        self.version_id: int | None = None
        self.switch: Switch | None = None
        self.next_try = 0.0

    def rows(self) -> QuerySet[Check]:
        # What is being scored again is meant for the next model.
        return Check.objects.filter(priority__lt=Priority.BACKGROUND) if self.switch else Check.objects.all()

    def is_behind(self) -> bool:
        """Whether `prepare` has something to do about a promotion or a rollback."""
        switch, wanted = self.switch, model_store.active_id()
        return switch.needs_attention or not switch.serves(wanted) if switch else wanted != self.version_id

    @property
    def batch_size(self) -> int:
        return self.verifier.batch_size if self.verifier else 0

    def prepare(self) -> bool:
        """Load the models. Until that works nothing is leased, so checks wait instead of failing."""
        if self.verifier is None and time.monotonic() >= self.next_try:
            version = model_store.active()
            try:
                self._loading("Loading the models", None)
                verifier = load_verifier(version)
                verifier.prepare(self._loading)
            except Exception as error:
                self._blocked(error)
                self.next_try = time.monotonic() + DOWNLOAD_RETRY_SECONDS
            else:
                self._use(verifier, version.pk if version else None)
        elif self.verifier and self.is_behind():
            self._catch_up(self.verifier)
        return self.verifier is not None

    def _catch_up(self, previous: "Verifier") -> None:
        version = model_store.active()
        wanted = version.pk if version else None
        if wanted == self.version_id:
            self.switch = None
        elif not (self.switch and self.switch.serves(wanted)):
            self.switch = Switch(version, lambda: load_verifier(version, previous))
        if self.switch and (verifier := self.switch.outcome()):
            verifier.report_to(self._loading)
            self._use(verifier, wanted)

    def _use(self, verifier: "Verifier", version_id: int | None) -> None:
        model_loaded.send(ModelVersion)  # First, so that it is sent again if the database is down.
        self.verifier, self.version_id, self.switch = verifier, version_id, None
        self.heartbeat.report(Worker.State.READY)
        logger.info("The models are ready: %s.", verifier.version)

    def run(self, lease: leases.Lease[Check]) -> None:
        assert self.verifier
        checks = list(lease.held().select_related("claim", "evidence"))
        try:
            answers = self.verifier.check([case_of(check) for check in checks])
            answers = [rated(self.verifier, *pair) for pair in zip(checks, answers, strict=True)]
        except ModelsUnavailable as error:
            self._blocked(error)
            if len(checks) > 1:
                # Counting an attempt sends each again alone, so only those that need this model wait.
                lease.retry("", first_wait=0)
            else:
                lease.held().update(error=str(error))
                leases.give_back(lease.held(), wait=DOWNLOAD_RETRY_SECONDS)
        else:
            record(lease, dict(zip(checks, answers, strict=True)), self.version_id)
            verifier_ran.send(Check, verifier=self.verifier, checks=checks)
            self.heartbeat.report(Worker.State.READY)

    def _loading(self, message: str, progress: float | None) -> None:
        self.heartbeat.report(Worker.State.LOADING, message, progress)

    def _blocked(self, error: Exception) -> None:
        self.heartbeat.report(Worker.State.BLOCKED, explain(error))


def case_of(check: Check) -> Case:
    claim, evidence = check.claim, check.evidence
    return Case(
        claim=claim.text,
        claim_image=_picture(claim),
        claim_ocr=claim.ocr if claim.ocr_given else None,
        evidence=evidence.text if evidence else "",
        evidence_image=_picture(evidence),
        evidence_ocr=evidence.ocr if evidence and evidence.ocr else None,
    )


def rated(verifier: "Verifier", check: Check, answer: Result | Failure) -> Result | Failure:
    if not check.evidence:
        return answer
    return heed_rating(verifier, answer, check.claim.text, check.evidence.text, check.evidence.rating)


def _picture(content: Content | None) -> bytes | None:
    return image_store.original(content.image_id) if content and content.image_id else None


@transaction.atomic
def record(
    lease: leases.Lease[Check], answers: dict[Check, Result | Failure], version_id: int | None = None
) -> None:
    """Save a batch in one transaction, leaving out any check whose lease was lost meanwhile."""
    held = set(lease.held().select_for_update().values_list("pk", flat=True))
    predicted = []
    for check, answer in answers.items():
        if isinstance(answer, Failure):
            lease.fail(check.pk, answer.reason)
        elif check.pk in held:
            save_prediction(check, answer, version_id)
            _save_image_text(check, answer)
            predicted.append(check)
    lease.finish()
    checks_predicted.send(Check, checks=predicted)


def save_prediction(check: Check, result: Result, version_id: int | None) -> None:
    signals = asdict(result)
    columns = {name: signals.pop(name) for name in COLUMNS}
    check.prediction = Prediction.objects.create(
        for_check=check, made_by_id=version_id, label=signals.pop("label") or "", signals=signals, **columns
    )
    check.predicted_label, check.confidence = result.label or "", result.confidence
    check.review_rank = usual_rank(result.confidence, result.out_of_context)
    check.predicted_by_id = version_id
    check.save(update_fields=["prediction", "predicted_by", "predicted_label", "confidence", "review_rank"])


def usual_rank(confidence: float | None, out_of_context: float | None) -> float:
    """Where there is only a caption to judge, it follows the checks that have evidence."""
    return confidence if confidence is not None else 1 + abs((out_of_context or 0) - 0.5)


def _save_image_text(check: Check, result: Result) -> None:
    claim, evidence = check.claim, check.evidence
    if claim.language != result.language:
        Claim.objects.filter(pk=claim.pk).update(language=result.language)
    if not claim.ocr_given and claim.ocr != result.claim_ocr:
        with search.reindexing(claim.checks.all()):
            Claim.objects.filter(pk=claim.pk, ocr_given=False).update(ocr=result.claim_ocr)
    if evidence and result.evidence_ocr and evidence.ocr != result.evidence_ocr:
        evidence_store.set_image_text(evidence, result.evidence_ocr)
