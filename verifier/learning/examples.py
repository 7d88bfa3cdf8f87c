"""A check's stored features with what people said of it, and how a head answers from those features."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.head import CLASSES, Features, Head, compares_texts, text_part
from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation
from verifier.stance import precedence
from verifier.types import Failure, Result

# What a model said to each question that a label can answer: "label" and "caption".
Answers = dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    id: int
    group: str  # Examples of one group are never on both sides of a test.
    features: Features
    other_parts: Sequence[Features] = ()
    text: TextRelation | None = None
    image: ImageRelation | None = None
    caption: CaptionLabel | None = None

    @property
    def truths(self) -> Answers:
        """The label is a text relation alone where nobody said how two pictures compare."""
        truths: Answers = {"caption": self.caption} if self.caption and "caption_fit" in self.features else {}
        # A fact-check's published rating decides the label, whatever the head.
        if self.text and compares_texts(self.features) and not self.features.get("fact_check"):
            pictures = self.image if "picture_similarity" in self.features else ImageRelation.NONE
            known = pictures or self.text is TextRelation.REFUTE
            truths["label"] = Label.compose(self.text, pictures or ImageRelation.NONE) if known else self.text
        return truths

    @property
    def targets(self) -> dict[str, int]:
        """The right class for each part of a head that this example can teach."""
        truths = self.truths
        taught = {
            text_part(self.features): self.text if "label" in truths else None,
            "image": self.image if "picture_similarity" in self.features else None,
            "caption": truths.get("caption"),
        }
        return {part: CLASSES[part].index(label) for part, label in taught.items() if label in CLASSES[part]}

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.group.encode()) % folds


def by_part(examples: Sequence[Example]) -> dict[str, tuple[list[int], list[int]]]:
    """For each part of a head, the positions of the examples that teach it, and their targets."""
    parts: dict[str, tuple[list[int], list[int]]] = {}
    for position, example in enumerate(examples):
        for part, target in example.targets.items():
            positions, targets = parts.setdefault(part, ([], []))
            positions.append(position)
            targets.append(target)
    return parts


def deciding(head: Head, example: Example) -> Features:
    """The features of the part of the claim that decides under this head."""
    if not example.other_parts:
        return example.features
    return min([example.features, *example.other_parts], key=lambda features: precedence(features, head))


def chances(head: Head, part: str, examples: Sequence[Example]) -> np.ndarray:
    rows = [deciding(head, each) if part.endswith("text") else each.features for each in examples]
    return head.parts[part].probabilities(rows)


def answers(head: Head, examples: Sequence[Example]) -> list[Answers]:
    """What the verifier would say of each example with this head, without running a network."""
    best = {
        part: [labels[column] for column in chances(head, part, examples).argmax(axis=1)]
        for part, labels in CLASSES.items()
    }
    given = []
    for n, example in enumerate(examples):
        pictures = best["image"][n] if "picture_similarity" in example.features else ImageRelation.NONE
        label = Label.compose(TextRelation(best[text_part(example.features)][n]), ImageRelation(pictures))
        given.append({"label": label, "caption": best["caption"][n]})
    return given


def answers_in(result: Result | Failure) -> Answers:
    if isinstance(result, Failure):
        return {}
    given: Answers = {"label": result.label} if result.label else {}
    if result.out_of_context is not None:
        given["caption"] = (
            CaptionLabel.OUT_OF_CONTEXT if result.out_of_context >= 0.5 else CaptionLabel.PRISTINE
        )
    return given
