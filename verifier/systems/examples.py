"""A row as the systems read it. It is small enough for all to stay in memory: pictures stay on disk."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import urlsplit

from PIL import Image

from verifier.images import load_image
from verifier.systems import TrainingError
from verifier.types import Case

T = TypeVar("T")

# No backbone reads further than 4,096 tokens.
LONGEST_TEXT = 20_000
LONGEST_SIDE = 1024


@dataclass(frozen=True, slots=True)
class Photo:
    key: str
    read: Callable[[], bytes] = field(compare=False, repr=False)
    host: str = ""
    ocr: str | None = None  # The text in it, where that was given.

    @classmethod
    def of(cls, data: bytes, link: str, ocr: str | None) -> "Photo":
        return cls(hashlib.sha256(data).hexdigest(), lambda: data, _host(link), ocr)

    def image(self) -> Image.Image:
        return load_image(self.read(), max_side=LONGEST_SIDE)


def _host(link: str) -> str:
    try:
        return (urlsplit(link).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


@dataclass(frozen=True, slots=True)
class Text:
    """The start of a text, held as UTF-8: one emoji makes a whole `str` four bytes a character."""

    start: bytes
    length: int

    @classmethod
    def of(cls, text: str) -> "Text":
        return cls(text.strip()[:LONGEST_TEXT].encode(errors="replace"), len(text.strip()))

    def __str__(self) -> str:
        return self.start.decode()

    def __len__(self) -> int:
        return self.length


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    claim: Text
    evidence: Text
    claim_image: Photo | None = None
    evidence_image: Photo | None = None
    label: str | None = None  # A five-way label, or for `twitter-comms` a caption label.
    topic: str = ""

    @classmethod
    def of(cls, case: Case, label: str | None = None, topic: str = "") -> "Example":
        """As in the desk, the words in a picture speak for a side that has no text of its own."""
        first, second = case.claim_image, case.evidence_image
        return cls(
            claim=Text.of(case.claim.strip() or case.claim_ocr or ""),
            evidence=Text.of(case.evidence.strip() or case.evidence_ocr or ""),
            claim_image=Photo.of(first, case.claim_image_link, case.claim_ocr) if first else None,
            evidence_image=Photo.of(second, case.evidence_image_link, case.evidence_ocr) if second else None,
            label=label,
            topic=topic,
        )

    @property
    def both_pictures(self) -> bool:
        return bool(self.claim_image and self.evidence_image)


Rows = Sequence[Example]


@dataclass(frozen=True, slots=True)
class Data:
    train: Rows
    valid: Rows
    unlabelled: Rows = ()


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def hold_out(rows: Rows, group: Callable[[Example], object], share: float, seed: int) -> tuple[Rows, Rows]:
    """Training and validation rows, with no group in both."""
    groups: dict[object, list[Example]] = {}
    for row in rows:
        groups.setdefault(group(row), []).append(row)
    if len(groups) < 4:
        raise TrainingError("These rows are nearly all the same post, so none can be held out to validate.")
    order = random.Random(seed).sample(list(groups.values()), len(groups))
    valid = order.pop() + order.pop()
    while len(valid) < share * len(rows) and len(order) > 2:
        valid += order.pop()
    return [row for members in order for row in members], valid
