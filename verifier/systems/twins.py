"""A falsified twin for each genuine post: its caption, with another post's picture."""

from dataclasses import replace

import numpy as np

from verifier.labels import CaptionLabel
from verifier.systems import TrainingError
from verifier.systems.examples import Example, Rows
from verifier.systems.options import Options

# A twin is looked for among this many posts at most, so that time grows in step with the file.
MOST_CANDIDATES = 20_000
BLOCK = 256


def with_twins(posts: Rows, captions: np.ndarray, options: Options) -> list[Example]:
    """Each post and then its twin. `captions` has a unit vector for each post."""
    random = np.random.default_rng(options.seed)
    hard = random.random(len(posts)) < options.hard_share
    across = random.random(len(posts)) < options.cross_topic
    pictures = _numbered([post.claim_image.key for post in posts if post.claim_image])
    texts = _numbered([post.claim for post in posts])
    donors = np.full(len(posts), -1)

    def draw(takers: np.ndarray, givers: np.ndarray) -> None:
        for start in range(0, len(takers), BLOCK):
            block, pool = takers[start : start + BLOCK], random.permutation(givers)[:MOST_CANDIDATES]
            scores = random.random((len(block), len(pool)), np.float32)
            scores[hard[block]] = captions[block[hard[block]]] @ captions[pool].T
            # A picture that was really posted with this caption would make no fake.
            for row, taker in zip(scores, block, strict=True):
                row[np.isin(pictures[pool], true_pictures[texts[taker]])] = -np.inf
            donors[block] = np.where(np.isfinite(scores.max(1)), pool[scores.argmax(1)], -1)

    true_pictures = [pictures[members] for members in _groups(texts)]
    for topic in _groups(_numbered([post.topic for post in posts])):
        draw(topic[~across[topic]], topic)
    draw(np.flatnonzero(donors < 0), np.arange(len(posts)))
    if (donors < 0).all():
        raise TrainingError("No twins can be made: the posts need different captions and different pictures.")
    return [
        row
        for post, donor in zip(posts, donors, strict=True)
        if donor >= 0
        for row in (
            post,
            replace(post, claim_image=posts[donor].claim_image, label=CaptionLabel.OUT_OF_CONTEXT),
        )
    ]


def _numbered(values: list) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _groups(numbers: np.ndarray) -> list[np.ndarray]:
    """The places that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
