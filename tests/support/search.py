"""Stand-ins for the networks that search uses. They know words and colours, and nothing of meaning."""

import zlib

import numpy as np

from verifier.catalog import STANDARD, Settings
from verifier.concurrency import Pool
from verifier.text import terms

POOL = Pool(2)


def unit(vector):
    return (vector / (np.linalg.norm(vector) or 1)).astype("f")


def bag_of_words(text):
    return unit(np.bincount([zlib.crc32(term.encode()) % 384 for term in terms(text)], minlength=384))


def colours(image):
    values = np.asarray(image.resize((4, 4)), "f").ravel()
    return unit(values - values.mean())


def entailment(premise, hypothesis):
    said, claimed = terms(premise), terms(hypothesis)
    denied = ("not" in said) != ("not" in claimed)
    return np.log(np.eye(3)[2 if denied else 0 if claimed <= said else 1] * 0.94 + 0.02)


class FakeModels:
    pool = POOL
    settings = Settings()

    def __init__(self):
        self.checkpoints = dict(STANDARD)

    def sentence(self, multilingual=False):
        return bag_of_words

    def picture(self):
        return colours

    def entailment(self, multilingual=False):
        return entailment
