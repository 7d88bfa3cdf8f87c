"""The last step: small linear models that turn the signals' features into honest probabilities.

A head is a folder holding `head.json`. Its parts are `text`, `multilingual_text`, `image` and `caption`.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from verifier.catalog import PROFILES
from verifier.labels import CaptionLabel, ImageRelation, Label, TextRelation
from verifier.store import model_json
from verifier.types import ModelsUnavailable

Features = Mapping[str, float]
FILE_NAME = "head.json"
LARGEST_WEIGHT = 1e6
SHIPPED = Path(__file__).parent / "heads"
CLASSES: dict[str, list[str]] = {
    "text": list(TextRelation),
    "multilingual_text": list(TextRelation),
    "image": [ImageRelation.SIMILAR, ImageRelation.DIFFERENT],
    "caption": list(CaptionLabel),
}


@dataclass(frozen=True, slots=True)
class Linear:
    """Multinomial logistic regression. Each list has one number per class."""

    bias: list[float]
    weights: dict[str, list[float]]

    def table(self, classes: int) -> np.ndarray:
        """The bias, then each feature's weights. Raises ValueError unless each is a number per class."""
        table = np.array([self.bias, *self.weights.values()])
        if not self.weights or table.shape[1:] != (classes,) or table.dtype.kind not in "if":
            raise ValueError(table.shape)
        return table.astype(float)

    def matrix(self, rows: Sequence[Features]) -> np.ndarray:
        """One row per example and one column per weight. A feature that is absent counts as 0."""
        values = [[row.get(name, 0.0) for name in self.weights] for row in rows]
        return np.array(values, float).reshape(len(rows), len(self.weights))

    def probabilities(self, rows: Sequence[Features]) -> np.ndarray:
        logits = self.matrix(rows) @ np.array(list(self.weights.values())) + self.bias
        return np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


def compares_texts(features: Features) -> bool:
    """False where the claim or the evidence had no words, so that the text parts have nothing to read."""
    return "support_odds" in features


def text_part(features: Features) -> str:
    """The two entailment models score differently, so each has its own part of the head."""
    return "multilingual_text" if features.get("multilingual") else "text"


@dataclass(frozen=True, slots=True)
class Head:
    profile: str  # Whose networks made the features that it was fitted on.
    parts: dict[str, Linear]

    @classmethod
    def shipped(cls, profile: str) -> "Head":
        return cls.load(SHIPPED / profile)

    @classmethod
    def load(cls, folder: Path) -> "Head":
        with model_json(folder, FILE_NAME) as data:
            head = cls(data["profile"], {name: Linear(**data["parts"][name]) for name in CLASSES})
            tables = [part.table(len(CLASSES[name])) for name, part in head.parts.items()]
            if head.profile not in PROFILES:
                raise ValueError(head.profile)
            if not all((abs(table) < LARGEST_WEIGHT).all() for table in tables):
                raise ModelsUnavailable(f"{folder} is not a model: its {FILE_NAME} holds impossible weights.")
        return head

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE_NAME).write_text(json.dumps(asdict(self), indent=1) + "\n", "utf-8")

    def text(self, features: Features) -> dict[TextRelation, float]:
        row = self.parts[text_part(features)].probabilities([features])[0]
        return dict(zip(TextRelation, row.tolist(), strict=True))

    def stance(self, features: Features) -> TextRelation:
        chances = self.text(features)
        return max(chances, key=lambda relation: chances[relation])

    def similar(self, features: Features) -> float | None:
        """The probability that the pictures are similar. None unless there are two."""
        if "picture_similarity" not in features:
            return None
        return float(self.parts["image"].probabilities([features])[0, 0])

    def image_relation(self, features: Features) -> ImageRelation:
        similar = self.similar(features)
        if similar is None:
            return ImageRelation.NONE
        return ImageRelation.SIMILAR if similar >= 0.5 else ImageRelation.DIFFERENT

    def out_of_context(self, features: Features) -> float | None:
        if "caption_fit" not in features:
            return None
        return float(self.parts["caption"].probabilities([features])[0, 1])

    def five_way(
        self, features: Features, text: Mapping[TextRelation, float] | None = None
    ) -> dict[Label, float]:
        """`text` stands in for the text relation's probabilities where no texts were compared."""
        similar = self.similar(features) or 0.0
        chances = dict.fromkeys(Label, 0.0)
        for relation, chance in (text or self.text(features)).items():
            chances[Label.compose(relation, ImageRelation.SIMILAR)] += chance * similar
            chances[Label.compose(relation, ImageRelation.DIFFERENT)] += chance * (1 - similar)
        return chances
