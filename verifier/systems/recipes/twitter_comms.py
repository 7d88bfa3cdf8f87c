"""Twitter-COMMs: tells genuine posts from twins with another's picture, by their CLIP embeddings."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from verifier.labels import CaptionLabel
from verifier.systems.clip import Captions, ClipModel, Photos
from verifier.systems.examples import Data, Rows
from verifier.systems.kit import Kit
from verifier.systems.layers import Joined, dense
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.twins import with_twins


class TwitterComms(Network):
    classes = list(CaptionLabel)
    backbones = ("clip",)

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.captions, self.photos, self.fusion = Captions(kit), Photos(kit), kit.options.fusion
        width = self.captions.vector_width * (2 if self.fusion == "joined" else 1)
        self.join, self.classify = Joined(width), dense(width, kit.options.width, len(self.classes))
        if self.fusion == "anchored":
            # It starts as the plain cosine, so that a few hundred posts need only teach a correction.
            self.cosine, self.anchor = Joined(1), nn.Parameter(torch.tensor([1.0, -1.0]))
            nn.init.zeros_(self.classify[-1].weight)
        self.upper = nn.ParameterList()
        self.embed: Callable[[Rows], tuple[Tensor, Tensor]] = self._frozen
        if kit.options.tuned_layers:
            # A model of its own, since the frozen one must go on filling the cache.
            clip = kit.load("clip", lambda folder: ClipModel(folder))
            self.upper.extend(clip.unlock(kit.options.tuned_layers))
            self.embed = lambda rows: (
                self.captions.embed([row.claim for row in rows], clip),
                self.photos.embed([row.claim_image for row in rows if row.claim_image], clip),
            )

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, Any]:
        return {"rate": 1e-4, "tuned_rate": 1e-6}

    def _frozen(self, rows: Rows) -> tuple[Tensor, Tensor]:
        return self.captions.vectors([r.claim for r in rows]), self.photos.vectors(
            [r.claim_image for r in rows]
        )

    def pretrained(self) -> list[nn.Parameter]:
        return list(self.upper)

    def inputs(self, rows: Rows) -> tuple[Any, ...]:
        return (rows,) if self.upper else self.embed(rows)

    def forward(self, *inputs: Any) -> Tensor:
        caption, photo = self.embed(*inputs) if self.upper else inputs
        if self.fusion == "joined":
            return self.classify(self.join(caption, photo))
        product = caption * photo
        logits = self.classify(self.join(product))
        if self.fusion == "anchored":
            return logits + self.anchor * self.cosine(product.sum(1, keepdim=True))
        return logits

    def examples(self, trainer: Trainer, data: Data) -> Data:
        def embed(rows: Rows) -> Any:
            return self.captions.vectors([row.claim for row in rows]).cpu().numpy()

        return Data(
            *(
                with_twins(rows, trainer.table(embed, rows), self.kit.options)
                for rows in (data.train, data.valid)
            )
        )
