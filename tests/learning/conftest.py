import pytest

from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Queue
from tests.learning import newsroom
from verifier.head import Head
from verifier.models import Models
from verifier.pipeline import Verifier


@pytest.fixture
def networks(monkeypatch):
    """The real verifier over stand-in networks and a plain head. Holds each passage that was read."""
    read = []

    def entail(passage, claim):
        read.append(passage)
        return newsroom.entail(passage)

    monkeypatch.setenv("FACTCHECK_DEVICE", "cpu")
    monkeypatch.setattr(Head, "shipped", lambda profile: newsroom.plain_head(profile))
    monkeypatch.setattr(Models, "entailment", lambda self, multilingual=False: entail)
    monkeypatch.setattr(Models, "sentence", lambda self, multilingual=False: newsroom.embed)
    monkeypatch.setattr(Verifier, "prepare", lambda self, progress=None: None)
    return read


@pytest.fixture
def workers(db, settings, networks, monkeypatch):
    """Runs all that is due, or one queue's share, on workers that last for the whole test."""
    monkeypatch.setattr("factcheck.claims.jobs.switching.PATIENCE_SECONDS", 60)
    settings.TRAINING_UPKEEP_SECONDS = 3600
    each = {queue: QueueWorker(queue) for queue in Queue}
    each[Queue.MODELS].followers = []

    def run(*queues):
        for queue in queues or ("models", "train", "io", "models", "io"):
            each[Queue(queue)].drain()

    run.verifier = lambda: each[Queue.MODELS].runner.verifier
    return run
