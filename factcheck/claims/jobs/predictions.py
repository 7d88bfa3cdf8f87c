"""Runs the verifier on leased checks, and records what it says."""

import logging
import time
from dataclasses import asdict
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet

from factcheck.claims import image_store, search
from factcheck.claims.jobs import leases
from factcheck.claims.jobs.heartbeat import Heartbeat
from factcheck.claims.models import Check, Claim, Evidence, Prediction, Worker
from factcheck.claims.models.content import Content
from factcheck.claims.signals import checks_predicted, verifier_ran
from factcheck.config import ConfigError
from verifier.matching.ratings import heed_rating
from verifier.types import Case, Failure, ModelsUnavailable, Result

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

logger = logging.getLogger(__name__)

DOWNLOAD_RETRY_SECONDS = 30


def load_verifier() -> "Verifier":
    from factcheck.verifier_setup import configured_verifier

    return configured_verifier()


class PredictionRunner:
    def __init__(self, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat
        self.verifier: Verifier | None = None
        self.next_try = 0.0

    def rows(self) -> QuerySet[Check]:
        return Check.objects.all()

    @property
    def batch_size(self) -> int:
        return self.verifier.batch_size if self.verifier else 0

    def prepare(self) -> bool:
        """Load the models. Until that works nothing is leased, so checks wait instead of failing."""
        if self.verifier is None and time.monotonic() >= self.next_try:
            try:
                self._loading("Loading the models", None)
                verifier = load_verifier()
                verifier.prepare(self._loading)
            except Exception as error:
                self._blocked(error)
                self.next_try = time.monotonic() + DOWNLOAD_RETRY_SECONDS
            else:
                self.verifier = verifier
                self.heartbeat.report(Worker.State.READY)
                logger.info("The models are ready.")
        return self.verifier is not None

    def run(self, lease: leases.Lease[Check]) -> None:
        assert self.verifier
        checks = list(lease.held().select_related("claim", "evidence"))
        try:
            answers = self.verifier.check([case_of(check) for check in checks])
            answers = [_rated(self.verifier, *pair) for pair in zip(checks, answers, strict=True)]
        except ModelsUnavailable as error:
            self._blocked(error)
            if len(checks) > 1:
                # Counting an attempt sends each again alone, so only those that need this model wait.
                lease.retry("", first_wait=0)
            else:
                lease.held().update(error=str(error))
                leases.give_back(lease.held(), wait=DOWNLOAD_RETRY_SECONDS)
        else:
            record(lease, dict(zip(checks, answers, strict=True)))
            verifier_ran.send(Check, verifier=self.verifier, checks=checks)
            self.heartbeat.report(Worker.State.READY)

    def _loading(self, message: str, progress: float | None) -> None:
        self.heartbeat.report(Worker.State.LOADING, message, progress)

    def _blocked(self, error: Exception) -> None:
        expected = isinstance(error, ModelsUnavailable | ConfigError)
        message = (
            str(error)
            if expected
            else f"The models could not be loaded ({type(error).__name__}). See the log."
        )
        logger.error(message, exc_info=not expected)
        self.heartbeat.report(Worker.State.BLOCKED, message)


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


def _rated(verifier: "Verifier", check: Check, answer: Result | Failure) -> Result | Failure:
    if not check.evidence:
        return answer
    return heed_rating(verifier, answer, check.claim.text, check.evidence.text, check.evidence.rating)


def _picture(content: Content | None) -> bytes | None:
    return image_store.original(content.image_id) if content and content.image_id else None


@transaction.atomic
def record(lease: leases.Lease[Check], answers: dict[Check, Result | Failure]) -> None:
    """Save a batch in one transaction, leaving out any check whose lease was lost meanwhile."""
    held = set(lease.held().select_for_update().values_list("pk", flat=True))
    predicted = []
    for check, answer in answers.items():
        if isinstance(answer, Failure):
            lease.fail(check.pk, answer.reason)
        elif check.pk in held:
            _save_prediction(check, answer)
            _save_image_text(check, answer)
            predicted.append(check)
    lease.finish()
    checks_predicted.send(Check, checks=predicted)


def _save_prediction(check: Check, result: Result) -> None:
    signals = asdict(result)
    columns = {
        name: signals.pop(name) for name in ("model_version", "confidence", "probabilities", "features")
    }
    check.prediction = Prediction.objects.create(
        for_check=check, label=signals.pop("label") or "", signals=signals, **columns
    )
    check.predicted_label, check.confidence = result.label or "", result.confidence
    # Where there is only a caption to judge, it follows the checks that have evidence.
    check.review_rank = (
        result.confidence if result.confidence is not None else 1 + abs((result.out_of_context or 0) - 0.5)
    )
    check.save(update_fields=["prediction", "predicted_label", "confidence", "review_rank"])


def _save_image_text(check: Check, result: Result) -> None:
    claim, evidence = check.claim, check.evidence
    if claim.language != result.language:
        Claim.objects.filter(pk=claim.pk).update(language=result.language)
    if not claim.ocr_given and claim.ocr != result.claim_ocr:
        with search.reindexing(claim.checks.all()):
            Claim.objects.filter(pk=claim.pk, ocr_given=False).update(ocr=result.claim_ocr)
    if evidence and result.evidence_ocr and evidence.ocr != result.evidence_ocr:
        with search.reindexing(evidence.checks.all()):
            Evidence.objects.filter(pk=evidence.pk).update(ocr=result.evidence_ocr)
