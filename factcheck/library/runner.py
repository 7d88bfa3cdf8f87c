"""Indexes and searches in the models worker, whenever no prediction is more pressing."""

import logging
import threading
import time
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet

from factcheck.claims import evidence_store
from factcheck.claims.jobs import leases
from factcheck.claims.jobs.predictions import DOWNLOAD_RETRY_SECONDS, PredictionRunner
from factcheck.claims.models import Priority, Worker
from factcheck.library import entries, finding, shelves
from factcheck.library.models import Encoded, Entry, Revision
from verifier.matching.encoding import Encoding, version
from verifier.matching.search import load_models
from verifier.models import Models
from verifier.types import ModelsUnavailable

if TYPE_CHECKING:
    from verifier.pipeline import Verifier

logger = logging.getLogger(__name__)


class IndexRunner:
    def __init__(self, predictions: PredictionRunner) -> None:
        self.predictions = predictions
        self.version = ""
        self.loading: tuple[Models, Future[None]] | None = None
        self.next_try = 0.0

    @property
    def verifier(self) -> "Verifier":
        assert self.predictions.verifier
        return self.predictions.verifier

    @property
    def batch_size(self) -> int:
        return max(1, self.verifier.batch_size // 2)

    def rows(self) -> QuerySet[Entry]:
        return Entry.objects.all()

    def prepare(self) -> bool:
        """Search's own models load on first need, and beside the predictions rather than before them."""
        models = self.verifier.models
        if self.version != version(models):
            self._start_afresh(version(models))
        if not self.loading or self.loading[0] is not models:
            if time.monotonic() < self.next_try or not leases.due(self.rows()).exists():
                return False
            self.loading = (models, self._load(models))
            wait([self.loading[1]], timeout=0.1)
        if not self.loading[1].done():
            return False
        if error := self.loading[1].exception():
            logger.error("Search is waiting. %s", error)
            leases.due(self.rows()).filter(priority__lt=Priority.BULK).update(error=str(error))
            self.loading, self.next_try = None, time.monotonic() + DOWNLOAD_RETRY_SECONDS
        return not error

    def run(self, lease: leases.Lease[Entry]) -> None:
        batch = list(lease.held().select_related("claim", "evidence").order_by("pk"))
        try:
            self._read_pictures(lease, batch)
            encodings = self._index(lease, batch)
            for number, entry in enumerate(entry for entry in batch if entry.claim_id):
                if (
                    number
                    and leases.due(self.predictions.rows()).filter(priority__lte=entry.priority).exists()
                ):
                    break
                self._search(leases.Lease(Entry, [entry.pk], lease.token), entry, encodings[entry])
            leases.give_back(lease.held())
        except ModelsUnavailable as error:
            lease.held().update(error=str(error))
            leases.give_back(lease.held(), wait=DOWNLOAD_RETRY_SECONDS)
        self.predictions.heartbeat.report(Worker.State.READY)

    def _start_afresh(self, current: str) -> None:
        outdated = Entry.objects.filter(encoded__in=Encoded.objects.exclude(version=current))
        entries.queue(outdated.filter(claim=None), Priority.BACKGROUND)
        entries.queue(outdated.filter(evidence=None), entries.LAST)
        self.claims, self.evidence = (shelves.Shelf(current, claims=claims) for claims in (True, False))
        self.version = current

    def _load(self, models: Models) -> Future[None]:
        loaded: Future[None] = Future()

        def load() -> None:
            try:
                load_models(models)
                loaded.set_result(None)
            except Exception as error:
                loaded.set_exception(error)
            self.predictions.heartbeat.report(Worker.State.READY)

        threading.Thread(target=load, daemon=True).start()
        return loaded

    def _read_pictures(self, lease: leases.Lease[Entry], batch: list[Entry]) -> None:
        """A screenshot that was added to the library by itself has no other words to be found by."""
        for entry in batch:
            evidence = entry.evidence
            if not (entry.source_id and evidence) or evidence.text.strip() or evidence.ocr:
                continue
            if (picture := shelves.picture_of(entry)) and (text := self.verifier.read(picture).text):
                with transaction.atomic():
                    evidence_store.set_image_text(evidence, text)
                    lease.held().filter(pk=entry.pk).update(fingerprint=entries.fingerprint(evidence))
            self.predictions.heartbeat.advance()

    def _index(self, lease: leases.Lease[Entry], batch: list[Entry]) -> dict[Entry, Encoding]:
        """Committed before any search, so that of two repeats on two workers, one sees the other."""
        encodings = dict(zip(batch, shelves.encode_entries(self.verifier, batch), strict=True))
        with transaction.atomic():
            held = _hold(lease)
            unpublished = set(held.exclude(encoded__version=self.version).values_list("pk", flat=True))
            shelves.publish(
                {entry: encodings[entry] for entry in batch if entry.pk in unpublished}, self.version
            )
            leases.Lease(Entry, [entry.pk for entry in batch if entry.evidence_id], lease.token).finish()
        return encodings

    def _search(self, lease: leases.Lease[Entry], entry: Entry, encoding: Encoding) -> None:
        too_soon = entries.evidence_to_come().exists()
        found = finding.look_up(entry, encoding, self.claims, self.evidence, self.verifier.models)
        with transaction.atomic():
            if not _hold(lease).exists():
                return
            finding.record(entry, found, self.verifier.models)
            if too_soon:
                entries.search_again_once_indexed(entry)
            lease.finish()
        self.predictions.heartbeat.advance()


def _hold(lease: leases.Lease[Entry]) -> QuerySet[Entry]:
    """Lock what is still ours. The shared lock comes first, as it does for everyone who takes both."""
    Revision.take()
    list(lease.held().select_for_update().values_list("pk"))
    return lease.held()
