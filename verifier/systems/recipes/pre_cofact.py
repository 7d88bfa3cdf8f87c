"""Pre-CoFact: co-attention between the tokens and patches of both sides, ensembled over backbones."""

import numpy as np
import torch
from torch import Tensor, nn

from verifier.systems.examples import Data, Rows
from verifier.systems.features import Tokens
from verifier.systems.kit import Kit
from verifier.systems.layers import CoAttention, dense
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.options import Options
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts

TEXT_BACKBONES = ("deberta", "roberta", "xlm-roberta")
# Among claim text, document text, claim picture and document picture.
BRANCHES = ((0, 1), (2, 3), (0, 2), (1, 3))


class Variant(Network):
    def __init__(self, kit: Kit, text_backbone: str) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, text_backbone), Pictures(kit, "deit")
        width = kit.options.width
        self.project = nn.ModuleList(
            nn.Sequential(nn.Linear(encoder.sequence_width, width), nn.ReLU())
            for encoder in (self.texts, self.texts, self.pictures, self.pictures)
        )
        self.branches = nn.ModuleList(CoAttention(width) for _ in BRANCHES)
        self.classify = dense(12 * width, width, width // 4, len(self.classes))

    def inputs(self, rows: Rows) -> tuple[Tokens, ...]:
        return *self.texts.both_sequences(rows), *self.pictures.both_sequences(rows)

    def forward(self, *inputs: Tokens) -> Tensor:
        sequences = [
            Tokens(project(x.values), x.mask) for project, x in zip(self.project, inputs, strict=True)
        ]
        for branch, (first, second) in zip(self.branches, BRANCHES, strict=True):
            sequences += branch(sequences[first], sequences[second])
        return self.classify(torch.cat([sequence.mean() for sequence in sequences], 1))


class PreCoFact(Network):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.variants = nn.ModuleDict({name: Variant(kit, name) for name in self.needs(kit.options)[:-1]})

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, float]:
        return {"members": len(TEXT_BACKBONES), "rate": 1e-4, "batch": 16}

    @classmethod
    def needs(cls, options: Options) -> tuple[str, ...]:
        return *TEXT_BACKBONES[: options.members], "deit"

    def fit(self, trainer: Trainer, data: Data) -> None:
        for name, variant in self.variants.items():
            trainer.fit(variant, data, f"the {name} variant")

    def chances(self, rows: Rows) -> np.ndarray:
        return np.mean([variant.chances(rows) for variant in self.variants.values()], 0)
