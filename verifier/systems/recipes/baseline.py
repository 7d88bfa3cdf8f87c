"""Factify's baseline: a random forest over the cosine of the texts and the cosine of the pictures."""

import numpy as np
import torch

from verifier.systems.examples import Data, Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import cosine
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts
from verifier.systems.trees import Trees, label_numbers


class Baseline(Network):
    backbones = ("sentence-bert", "resnet")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, "sentence-bert"), Pictures(kit, "resnet")
        self.forest = Trees()

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, int]:
        return {"tokens": 128}  # Where Sentence-BERT itself stops reading.

    def features(self, rows: Rows) -> np.ndarray:
        return torch.cat([cosine(*self.texts.both(rows)), cosine(*self.pictures.both(rows))], 1).cpu().numpy()

    def fit(self, trainer: Trainer, data: Data) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(random_state=self.kit.options.seed)
        forest.fit(trainer.table(self.features, data.train), label_numbers(data.train))
        self.forest.copy_scikit_learn(forest.estimators_, forest.classes_)

    def chances(self, rows: Rows) -> np.ndarray:
        return self.forest.scores(self.features(rows))
