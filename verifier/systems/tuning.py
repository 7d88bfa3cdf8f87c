"""Fine-tunes a text backbone's upper layers. The frozen layers below them run once, into the cache."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from verifier.systems.cache import FeatureCache
from verifier.systems.features import Encoder, Outputs, Tokens
from verifier.systems.kit import Kit
from verifier.systems.layers import DROPOUT
from verifier.systems.network import Network
from verifier.systems.options import ALL_LAYERS
from verifier.systems.texts import CHARACTERS_PER_TOKEN, TextModel, last_layer

Pair = tuple[str, str]


class _AlreadyEmbedded(nn.Module):
    def forward(self, *_: Any, inputs_embeds: Tensor, **__: Any) -> Tensor:
        return inputs_embeds


def _layers(body: Any, start: int, stop: int) -> Any:
    """A model of the layers in that range, sharing their weights with `body`."""
    part = copy.deepcopy(body, {id(weight): weight for weight in body.parameters()})
    part.pooler = None
    if hasattr(part.encoder, "albert_layer_groups"):  # One layer, applied again and again.
        part.config.num_hidden_layers = stop - start
        if start:
            part.encoder.embedding_hidden_mapping_in = nn.Identity()
    else:
        part.encoder.layer = part.encoder.layer[start:stop]
    return part


class SplitModel(TextModel):
    """`upper(inputs_embeds=lower(...))` is the whole backbone."""

    def __init__(self, folder: Path, masked_words: bool, tuned_layers: int) -> None:
        super().__init__(folder, masked_words)
        depth = self.body.config.num_hidden_layers
        cut = max(0, depth - tuned_layers)
        self.worth_caching = cut > 0
        probe = [self.tokenise(["a b", "c"], 16)]
        try:
            self.lower, self.upper = _layers(self.body, 0, cut), _layers(self.body, cut, depth)
            if not cut and hasattr(self.lower.encoder, "albert_layer_groups"):
                self.lower.encoder.embedding_hidden_mapping_in = nn.Identity()
            self.upper.embeddings = _AlreadyEmbedded()
            with torch.no_grad():
                joined = self.upper(inputs_embeds=self.run(self.lower, probe)[0][None]).last_hidden_state[0]
                same = torch.allclose(joined, self.run(self.body, probe)[0], atol=1e-3)
        except AttributeError:
            same = False
        if not same:
            raise ValueError("its upper layers cannot be tuned apart. Use one of the BERT or DeBERTa family.")


class LowerLayers(Encoder[Pair]):
    """Claim and evidence read together. With a `prompt`, that ends them, around a masked word."""

    sample = ("a", "a")

    def __init__(self, kit: Kit, backbone: str, prompt: Pair | None = None) -> None:
        super().__init__(kit, backbone)
        self.prompt = prompt
        if not self.model.worth_caching:
            self.cache = FeatureCache()

    @property
    def model(self) -> SplitModel:
        return self.kit.load(self.backbone, SplitModel, bool(self.prompt), self.kit.options.tuned_layers)

    def settings(self) -> object:
        return "lower", self.kit.options.tokens, self.kit.options.tuned_layers, self.prompt

    def name(self, item: Pair) -> list[str]:
        return [text[: self.kit.options.tokens * CHARACTERS_PER_TOKEN] for text in item]

    def size(self, item: Pair) -> int:
        return sum(map(len, item))

    def encode(self, items: Sequence[Pair]) -> list[Outputs]:
        model = self.model
        return [{"sequence": tokens} for tokens in model.run(model.lower, list(map(self._tokenise, items)))]

    def words(self, text: str) -> list[int]:
        return self.model.tokenizer.encode(text, add_special_tokens=False).ids

    def _tokenise(self, pair: Pair) -> tuple[list[int], list[int]]:
        ending = []
        if self.prompt:
            ending = [*self.words(self.prompt[0]), self.model.mask_id, *self.words(self.prompt[1])]
        limit = min(self.kit.options.tokens, self.model.longest) - len(ending)
        ids, segments = self.model.tokenise(self.name(pair), limit)
        return ids[:-1] + ending + ids[-1:], segments + segments[-1:] * len(ending)


class TunedText(Network):
    """A network over a private copy of a backbone's upper layers."""

    def __init__(self, kit: Kit, backbone: str, prompt: Pair | None = None) -> None:
        super().__init__(kit)
        self.lower = LowerLayers(kit, backbone, prompt)
        self.upper = copy.deepcopy(self.lower.model.upper).requires_grad_(True)
        self.width = self.upper.config.hidden_size

    def pretrained(self) -> list[nn.Parameter]:
        return list(self.upper.parameters())

    def read(self, tokens: Tokens) -> Tokens:
        values = last_layer(self.upper, inputs_embeds=tokens.values, attention_mask=tokens.mask.long())
        return Tokens(values, tokens.mask)


class PairClassifier(TunedText):
    def __init__(self, kit: Kit, backbone: str) -> None:
        super().__init__(kit, backbone)
        self.classify = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(self.width, len(self.classes)))

    def forward(self, tokens: Tokens) -> Tensor:
        return self.classify(self.read(tokens).mean())


def tuning_defaults(cuda: bool) -> dict[str, Any]:
    """The papers tune every layer, which a CPU would take weeks over."""
    return {"tuned_layers": ALL_LAYERS if cuda else 2, "epochs": 5, "patience": 2, "batch": 8, "rate": 1e-3}
