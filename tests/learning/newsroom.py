"""A desk whose evidence has a wording that the shipped model misreads, and that labels can teach it."""

import csv
import random

import numpy as np

from annotations import labelling
from factcheck.claims.models import Check
from tests.support.checks import make_check
from verifier.head import Head, Linear

LABELS = {"support": "Support_Text", "insufficient": "Insufficient_Text", "refute": "Refute"}
# What the stand-in network makes of each word, as log-odds against "insufficient".
WORDS = {
    "support": ("confirmed", -1, -6),
    "insufficient": ("discussed", -6, -6),
    "refute": ("rejected", -6, 4),
}
PLACES = ["harbour", "bridge", "market", "school", "station", "library", "airport"]


def entail(passage):
    support, refute = next((odds for word, *odds in WORDS.values() if word in passage), (0, 0))
    noise = random.Random(passage).uniform
    logits = np.array([support + noise(-0.5, 0.5), 0, refute + noise(-0.5, 0.5)])
    return logits - np.logaddexp.reduce(logits)


def embed(text):
    return np.array([1.0, 0.0])


def plain_head(profile="standard"):
    text = Linear([0, 0, 0], {"support_odds": [0.5, 0, 0], "refute_odds": [0, 0, 0.5]})
    image = Linear([-10, 0], {"picture_similarity": [20, 0]})
    caption = Linear([-3, 0], {"caption_fit": [30, 0]})
    return Head(profile, {"text": text, "multilingual_text": text, "image": image, "caption": caption})


def row(number, relation=None):
    relation = relation or list(LABELS)[number % 3]
    place = PLACES[number % len(PLACES)]
    return {
        "claim": f"The city council will close the {place} for {number} days.",
        "evidence": f"The council has {WORDS[relation][0]} the plan to close the {place} for {number} days.",
        "label": LABELS[relation],
    }


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def submit(number, relation=None, **columns):
    fields = row(number, relation)
    return make_check(fields["claim"], fields["evidence"], **columns)


def label(reviewer, workers, numbers, labels=None, **columns):
    """Submit, predict and review checks. They get their true labels unless others are given."""
    checks = [submit(number, **columns) for number in numbers]
    workers("models")
    for check, given in zip(checks, labels or [row(number)["label"] for number in numbers], strict=True):
        labelling.annotate(reviewer, check.pk, labelling.Answer(label=given))
    return checks


def answer(check):
    prediction = Check.objects.get(pk=check.pk).prediction
    return prediction.label, prediction.probabilities, prediction.signals
