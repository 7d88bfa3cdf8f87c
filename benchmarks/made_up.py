"""Made-up rows, predictions and reviews, so that a large desk can be timed without running a model.

Run as a program, it predicts every queued check on the desk in FACTCHECK_HOME. Use only a scratch desk.
"""

import csv
import itertools
import os
import random
from datetime import timedelta
from pathlib import Path

from PIL import Image

from verifier.labels import Label, TextRelation

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)][::7][:40_000]  # Commonest first.
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
LABELS = list(Label)
REVIEWERS = 5


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=words)) + "."


def write_rows(path: Path, count: int, *, pictures: int = 0, seed: int = 0) -> Path:
    """Each has a claim of 20 words and evidence of 300. The first `pictures` rows have two of their own."""
    chance = random.Random(seed)
    (path.parent / "images").mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["id", "claim", "evidence", "claim_image", "evidence_image", "tags"])
        for number in range(count):
            names = [f"images/{seed}-{number}{side}.jpg" * (number < pictures) for side in "ab"]
            for name in filter(None, names):
                tiles = Image.frombytes("RGB", (16, 12), chance.randbytes(576))
                tiles.resize((640, 480), Image.Resampling.BILINEAR).save(path.parent / name)
            texts = sentence(chance, 20), sentence(chance, 300)
            csv.writer(file).writerow([number, *texts, *names, WORDS[number % 200] * (number % 3 == 0)])
    return path


def true_label(check_id: int) -> Label:
    return LABELS[check_id % len(LABELS)]


def predict_all() -> None:
    """The features are those that the shipped head reads, and tell something of `true_label`."""
    from factcheck.claims.jobs import leases, predictions
    from factcheck.claims.models import Check
    from factcheck.verifier_setup import configured_verifier
    from verifier.types import Finding, Result

    verifier = configured_verifier()
    telling = dict(zip(TextRelation, ("support_odds", "relatedness", "refute_odds"), strict=True))

    def made_up(check: Check) -> Result:
        chance, label = random.Random(check.pk), true_label(check.pk)
        confidence, stance = chance.random(), label.text_relation
        features = {name: chance.gauss(0, 1) for name in verifier.head.parts["text"].weights}
        features[telling[stance]] += 2
        passage = check.evidence.text[600:750] if check.evidence else ""
        return Result(
            model_version=verifier.version,
            label=label,
            confidence=confidence,
            probabilities={other: confidence if other is label else (1 - confidence) / 4 for other in Label},
            text_relation=stance,
            findings=(Finding(part=check.claim.text, passage=passage, start=600, end=750, stance=stance),),
            features=features,
            feature_version=verifier.feature_version,
        )

    while lease := leases.take(Check.objects.all(), 500):
        checks = lease.held().select_related("claim", "evidence")
        predictions.record(lease, {check: made_up(check) for check in checks})


def review(share: float) -> None:
    """Label this share of the checks over 100 days, with second opinions. One label in ten is wrong."""
    from django.db import transaction
    from django.utils import timezone

    from annotations.labelling import Answer, annotate
    from annotations.models import Annotation
    from factcheck.accounts.models import Role, User
    from factcheck.claims.models import Check

    chance = random.Random(0)
    people = [User.objects.create(username=f"reviewer{n}", role=Role.REVIEWER) for n in range(REVIEWERS)]
    checks = list(Check.objects.only("second_draw"))
    checks = chance.sample(checks, int(len(checks) * share))
    for day in range(100):
        given = []
        with transaction.atomic():
            for check in checks[day::100]:
                for person in chance.sample(people, 1 + check.in_second_sample):
                    label = true_label(check.pk + (chance.random() < 0.1))
                    given.append(annotate(person, check.pk, Answer(label=label))[0].pk)
            Annotation.objects.filter(pk__in=given).update(created_at=timezone.now() - timedelta(99 - day))


def open_desk(**settings: str) -> None:
    from factcheck import startup

    os.environ |= settings | {"DJANGO_SETTINGS_MODULE": "factcheck.settings"}
    startup.open_desk()


if __name__ == "__main__":
    open_desk()
    predict_all()
