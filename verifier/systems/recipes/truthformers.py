"""Truthformers: convolutions over tokens and patches, a vector for each side, and pseudo-labels."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from verifier.systems.examples import Data, Rows
from verifier.systems.features import Tokens
from verifier.systems.kit import Kit
from verifier.systems.layers import DROPOUT, Convolution, dense
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts


class Truthformers(Network):
    backbones = ("bert", "vit")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, "bert"), Pictures(kit, "vit")
        half = kit.options.width // 2
        self.text = Convolution(self.texts.sequence_width, half)
        self.picture = Convolution(self.pictures.sequence_width, half)
        self.sides = nn.ModuleList(nn.Linear(2 * half, half) for _ in ("claim", "document"))
        self.classify = nn.Sequential(
            nn.ReLU(), nn.Dropout(DROPOUT), dense(2 * half, half, len(self.classes))
        )

    def inputs(self, rows: Rows) -> tuple[tuple[Tokens, Tokens], ...]:
        return self.texts.both_sequences(rows), self.pictures.both_sequences(rows)

    def forward(self, texts: tuple[Tokens, Tokens], pictures: tuple[Tokens, Tokens]) -> Tensor:
        sides = [
            side(torch.cat([self.text(text), self.picture(picture)], 1))
            for side, text, picture in zip(self.sides, texts, pictures, strict=True)
        ]
        return self.classify(torch.cat(sides, 1))

    def fit(self, trainer: Trainer, data: Data) -> None:
        trainer.fit(self, data)
        guessed = [
            replace(row, label=self.classes[chances.argmax()])
            for batch in trainer.batches(data.unlabelled, "guessing labels")
            for row, chances in zip(batch, self.predict(batch), strict=True)
            if chances.max() >= self.kit.options.confident
        ]
        if guessed:
            trainer.fit(self, replace(data, train=[*data.train, *guessed]), "pseudo-labels")
