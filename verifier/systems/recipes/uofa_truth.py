"""UofA-Truth: one classifier for the texts, another for the pictures, and a rule that merges them."""

import numpy as np
from torch import Tensor

from verifier.labels import ImageRelation, Label, TextRelation
from verifier.systems.examples import Data, Example, Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import Joined, cosine, dense
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts


class Task(Network):
    """Both embeddings and their cosine, through dense layers."""

    def __init__(self, kit: Kit, encoder: Texts | Pictures) -> None:
        super().__init__(kit)
        self.encoder = encoder
        self.width = encoder.vector_width
        self.join = Joined(2 * self.width + 1)
        self.classify = dense(
            2 * self.width + 1, kit.options.width, kit.options.width // 4, len(self.classes)
        )

    def inputs(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self.encoder.both(rows)

    def forward(self, claim: Tensor, evidence: Tensor) -> Tensor:
        joined = self.join(claim, evidence, cosine(claim, evidence))
        # Each of the three gets the same length, or the cosine is one number lost among thousands.
        joined[:, :-1] /= self.width**0.5
        return self.classify(joined)


class TextTask(Task):
    classes = list(TextRelation)

    def target(self, row: Example) -> str:
        return Label(row.label or "").text_relation


class PictureTask(Task):
    classes = [ImageRelation.SIMILAR, ImageRelation.DIFFERENT]

    def target(self, row: Example) -> str | None:
        return Label(row.label or "").image_relation(both_pictures=True) if row.both_pictures else None


class UofaTruth(Network):
    backbones = ("sentence-bert", "xception")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.text = TextTask(kit, Texts(kit, "sentence-bert"))
        self.picture = PictureTask(kit, Pictures(kit, "xception"))

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, float]:
        return {"tokens": 128, "rate": 1e-3}

    def fit(self, trainer: Trainer, data: Data) -> None:
        trainer.fit(self.text, data, "the text task")
        trainer.fit(self.picture, data, "the picture task")

    def chances(self, rows: Rows) -> np.ndarray:
        """The picture task's answer says which label gets each text relation's probability."""
        merged = np.zeros((len(rows), len(self.classes)))
        for row, chances, text, picture in zip(
            rows, merged, self.text.chances(rows), self.picture.chances(rows), strict=True
        ):
            pictures = PictureTask.classes[picture.argmax()] if row.both_pictures else ImageRelation.NONE
            for relation, chance in zip(TextRelation, text, strict=True):
                chances[self.classes.index(Label.compose(relation, pictures))] = chance
        return merged
