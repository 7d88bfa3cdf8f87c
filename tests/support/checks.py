"""Checks made through the real services, and a fake verifier to predict them."""

import io
import random
import shutil
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from PIL import Image

from factcheck.claims.jobs import predictions
from factcheck.claims.jobs.worker import QueueWorker
from factcheck.claims.models import Check, Queue
from factcheck.claims.submission import Submission, submit
from tests.support.search import FakeModels
from verifier.labels import Label
from verifier.types import Finding, Result

CLAIM = "The harbour bridge is closed."
PASSAGE = "The harbour bridge reopened on Monday."
EVIDENCE = f"Repairs took six weeks. {PASSAGE} Ferries still run."


def picture(seed=0, size=(96, 64), format="JPEG", **options):
    """The bytes of an image that differs with the seed."""
    tiles = Image.frombytes("RGB", (6, 4), random.Random(seed).randbytes(72))
    target = io.BytesIO()
    tiles.resize(size, Image.Resampling.NEAREST).save(target, format, **options)
    return target.getvalue()


def upload(data, name="photo.jpg"):
    return ContentFile(data, name=name)


def make_check(
    claim=CLAIM, evidence=EVIDENCE, *, by=None, claim_image=None, evidence_image=None, tags=(), **columns
):
    """Submit a check, then set any of its `columns`, such as `blind_draw=0`. Images are bytes."""
    submission = Submission(
        claim=claim,
        evidence=evidence,
        claim_image=[upload(claim_image)] if claim_image else [],
        evidence_image=upload(evidence_image) if evidence_image else None,
        tags=tags,
    )
    (check,) = submit(by, submission)
    Check.objects.filter(pk=check.pk).update(**({"blind_draw": 0.999, "second_draw": 0.999} | columns))
    return Check.objects.get(pk=check.pk)


def result(case, label=Label.REFUTE, confidence=0.8, **fields):
    if not case.evidence and not case.evidence_image:
        return Result(
            model_version="fake-1", out_of_context=0.2 if case.claim and case.claim_image else None, **fields
        )
    passage = PASSAGE if PASSAGE in case.evidence else case.evidence[:40]
    start = case.evidence.index(passage)
    return Result(
        model_version="fake-1",
        label=label,
        confidence=confidence,
        probabilities={other: confidence if other is label else (1 - confidence) / 4 for other in Label},
        text_relation=label.text_relation,
        findings=(
            Finding(
                part=case.claim,
                passage=passage,
                start=start,
                end=start + len(passage),
                stance=label.text_relation,
            ),
        ),
        features={"overlap": 0.5},
        **fields,
    )


class FakeVerifier:
    version = "fake-1"
    batch_size = 8

    def __init__(self):
        self.answer = result
        self.batches = []
        self.models = FakeModels()

    def report_to(self, progress):
        pass

    def read(self, picture):
        return SimpleNamespace(text="")

    def picture_vector(self, picture):
        return self.models.picture()(picture.image)

    def known_picture_vector(self, key):
        return None

    def prepare(self, progress):
        progress("Loading", 1.0)

    def check(self, cases):
        self.batches.append([case.claim for case in cases])
        return [self.answer(case) for case in cases]


@pytest.fixture
def fake_verifier(monkeypatch):
    """Set its `answer` to a function of a case."""
    verifier = FakeVerifier()
    monkeypatch.setattr(predictions, "load_verifier", lambda *args: verifier)
    return verifier


@pytest.fixture
def work(db, fake_verifier):
    """Run what is due on a queue here and now, as a worker would."""

    def drain(queue="models", *, search=False):
        """Search groups repeats and makes further checks, so it runs only where a test asks."""
        worker = QueueWorker(Queue(queue))
        worker.followers *= search
        worker.drain()

    return drain


@pytest.fixture
def predicted(work, fake_verifier):
    """Make a check and give it a prediction."""

    def make(*args, label=Label.REFUTE, confidence=0.8, **options):
        check = make_check(*args, **options)
        fake_verifier.answer = lambda case: result(case, Label(label), confidence)
        work()
        return Check.objects.get(pk=check.pk)

    return make


@pytest.fixture(autouse=True)
def empty_storage():
    """Stored files are not rolled back with the database."""
    yield
    shutil.rmtree(settings.HOME / "files", ignore_errors=True)
