"""Tyche: BERT and EfficientNet features of both sides, joined, through a dense layer."""

from torch import Tensor

from verifier.systems.examples import Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import Joined, dense
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts


class Tyche(Network):
    backbones = ("bert", "efficientnet")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, "bert"), Pictures(kit, "efficientnet")
        width = 2 * (self.texts.vector_width + self.pictures.vector_width)
        self.join = Joined(width)
        self.classify = dense(width, kit.options.width, len(self.classes))

    def inputs(self, rows: Rows) -> tuple[Tensor, ...]:
        return *self.texts.both(rows), *self.pictures.both(rows)

    def forward(self, *vectors: Tensor) -> Tensor:
        return self.classify(self.join(*vectors))
