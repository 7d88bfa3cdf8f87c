"""Short keys that are equal for the same text, and close for near-identical pictures."""

import hashlib
import re
import unicodedata
from collections import defaultdict

import imagehash

from factcheck.claims import image_store
from verifier.images import load_image

PICTURE = "p"
BANDS, BAND_BITS = 4, 16
MAX_DISTANCE = 2 * BANDS - 1  # Hashes this close differ by at most one bit in some band.
# Keeps every letter and mark outside ASCII: vowel signs are not `\w`, and they tell words apart.
_NOISE = re.compile(r"[\s!-/:-@\[-`{-~\u200b-\u206f\u3001\u3002\u0964]+")


def text_key(text: str) -> str:
    """The same whatever the letter case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "t" + hashlib.sha256((_NOISE.sub("", folded) or folded).encode()).hexdigest()[:20]


def picture_key(sha256: str) -> str:
    return f"{PICTURE}{imagehash.phash(load_image(image_store.original(sha256), max_side=256))}"


class PictureIndex:
    """Finds near keys by looking up parts of the hash, without comparing every pair."""

    def __init__(self) -> None:
        self._buckets: dict[int, list[int]] = defaultdict(list)

    def add(self, key: str) -> None:
        value = int(key[1:], 16)
        for bucket in _buckets(value):
            self._buckets[bucket].append(value)

    def near(self, key: str) -> set[str]:
        value = int(key[1:], 16)
        flips = (0, *(1 << bit for bit in range(BAND_BITS)))
        return {
            f"{PICTURE}{other:016x}"
            for bucket in _buckets(value)
            for flip in flips
            for other in self._buckets.get(bucket ^ flip, ())
            if (other ^ value).bit_count() <= MAX_DISTANCE
        }


def _buckets(value: int) -> list[int]:
    return [band << BAND_BITS | (value >> band * BAND_BITS) % (1 << BAND_BITS) for band in range(BANDS)]
