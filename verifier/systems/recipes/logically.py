"""Logically: a decision tree over an entailment prediction, picture similarity, lengths and sources."""

import zlib
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from verifier.labels import Label, TextRelation
from verifier.systems.examples import Data, Example, Photo, Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import cosine
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures, words_in
from verifier.systems.trees import Trees, label_numbers
from verifier.systems.tuning import PairClassifier, tuning_defaults

HOSTS = 16


class Entailment(PairClassifier):
    classes = list(TextRelation)

    def inputs(self, rows: Rows) -> tuple[Any, ...]:
        return (self.lower.sequences([(str(row.claim), str(row.evidence)) for row in rows]),)

    def target(self, row: Example) -> str:
        return Label(row.label or "").text_relation


class Logically(Network):
    backbones = ("bigbird", "resnet")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.entailment, self.pictures = Entailment(kit, "bigbird"), Pictures(kit, "resnet")
        self.hosts = nn.Buffer(torch.full([HOSTS], -1))  # The commonest in training, by checksum.
        self.tree = Trees()

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, Any]:
        return tuning_defaults(cuda) | {"tokens": 1024 if cuda else 512}

    def features(self, rows: Rows) -> np.ndarray:
        columns: list[Any] = [self.entailment.predict(rows), cosine(*self.pictures.both(rows)).cpu().numpy()]
        columns += [[len(row.claim) for row in rows], [len(row.evidence) for row in rows]]
        for photos in ([row.claim_image for row in rows], [row.evidence_image for row in rows]):
            columns.append([len(text) for text in words_in(photos, self.kit)])
            columns.append((_checksums(photos)[:, None] == self.hosts.cpu()).numpy())
        return np.column_stack(columns)

    def fit(self, trainer: Trainer, data: Data) -> None:
        from sklearn.tree import DecisionTreeClassifier

        trainer.fit(self.entailment, data, "entailment")
        photos = [photo for row in data.train for photo in (row.claim_image, row.evidence_image)]
        hosts, counts = _checksums(photos).unique(return_counts=True)
        commonest = hosts[counts.argsort(descending=True, stable=True)[:HOSTS]]
        self.hosts[: len(commonest)] = commonest
        train, valid = ((trainer.table(self.features, r), label_numbers(r)) for r in (data.train, data.valid))
        trees = [
            DecisionTreeClassifier(max_depth=depth, min_samples_leaf=3, random_state=self.kit.options.seed)
            for depth in (3, 4, 6, 8, 12)
        ]
        best = max(trees, key=lambda tree: tree.fit(*train).score(*valid))
        self.tree.copy_scikit_learn([best], best.classes_)

    def chances(self, rows: Rows) -> np.ndarray:
        return self.tree.scores(self.features(rows))


def _checksums(photos: list[Photo | None]) -> Tensor:
    return torch.tensor([zlib.crc32(photo.host.encode()) if photo else 0 for photo in photos])
