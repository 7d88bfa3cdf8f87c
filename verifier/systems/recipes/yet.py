"""Yet: one MLP for both texts, another for both pictures, and a classifier over the two."""

import torch
from torch import Tensor

from verifier.systems.examples import Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import Joined, dense
from verifier.systems.network import Network
from verifier.systems.pictures import Pictures
from verifier.systems.texts import Texts


class Yet(Network):
    backbones = ("roberta", "vgg")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.texts, self.pictures = Texts(kit, "roberta"), Pictures(kit, "vgg")
        text, picture, width = 2 * self.texts.vector_width, 2 * self.pictures.vector_width, kit.options.width
        self.join_texts, self.join_pictures = Joined(text), Joined(picture)
        self.text, self.picture = dense(text, width, width // 2), dense(picture, width, width // 2)
        self.classify = dense(width, len(self.classes))

    def inputs(self, rows: Rows) -> tuple[tuple[Tensor, Tensor], ...]:
        return self.texts.both(rows), self.pictures.both(rows)

    def forward(self, texts: tuple[Tensor, Tensor], pictures: tuple[Tensor, Tensor]) -> Tensor:
        outputs = [self.text(self.join_texts(*texts)), self.picture(self.join_pictures(*pictures))]
        return self.classify(torch.cat(outputs, 1).relu())
