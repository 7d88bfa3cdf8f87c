"""Frozen features: each is worked out once, and then comes from the cache."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from verifier.store import digest
from verifier.systems.examples import chunks
from verifier.systems.kit import Kit

T = TypeVar("T")
Outputs = dict[str, Tensor]
# Raise this when a change to the code changes the features.
REVISION = 1


class Tokens(NamedTuple):
    """A padded batch of sequences: a text's tokens or a picture's patches."""

    values: Tensor
    mask: Tensor  # False at the padding.

    def mean(self) -> Tensor:
        return (self.values * self.mask[..., None]).sum(1) / self.mask.sum(1, keepdim=True)


class Encoder(ABC, Generic[T]):
    """Gives each item a `vector`, a `sequence`, or both. A missing item is zeros."""

    sample: T  # Any item, from which to learn the widths.

    def __init__(self, kit: Kit, backbone: str) -> None:
        self.kit, self.backbone, self.cache = kit, backbone, kit.cache

    @abstractmethod
    def settings(self) -> object:
        """Whatever else the features depend on."""

    @abstractmethod
    def name(self, item: T) -> object: ...

    @abstractmethod
    def encode(self, items: Sequence[T]) -> list[Outputs]: ...

    def size(self, item: T) -> int:
        """Items of like size are batched together, to save padding."""
        return 0

    def vectors(self, items: Sequence[T | None]) -> Tensor:
        return torch.stack(self._get("vector", items)).to(self.kit.device).float()

    def sequences(self, items: Sequence[T | None]) -> Tokens:
        found = self._get("sequence", items)
        values = pad_sequence(found, batch_first=True).to(self.kit.device).float()
        mask = torch.arange(values.shape[1]) < torch.tensor([len(sequence) for sequence in found])[:, None]
        return Tokens(values, mask.to(self.kit.device))

    @cached_property
    def vector_width(self) -> int:
        return self._get("vector", [self.sample])[0].shape[-1]

    @cached_property
    def sequence_width(self) -> int:
        return self._get("sequence", [self.sample])[0].shape[-1]

    @cached_property
    def _view(self) -> str:
        return digest(REVISION, self.kit.identity(self.backbone), self.settings())

    def _get(self, output: str, items: Sequence[T | None]) -> list[Tensor]:
        names = [None if item is None else self._view + digest(self.name(item)) for item in items]
        wanted = {name: item for name, item in zip(names, items, strict=True) if name and item is not None}
        found = self.cache.get(name + output for name in wanted)
        missing = [(name, item) for name, item in wanted.items() if name + output not in found]
        missing.sort(key=lambda pair: self.size(pair[1]))
        for batch in chunks(missing, 64 if self.kit.device == "cuda" else 8):
            found |= self._extract(output, dict(batch))
        return [torch.from_numpy(found[name + output]) if name else self._zeros(output) for name in names]

    def _extract(self, output: str, items: dict[str, T]) -> dict[str, np.ndarray]:
        with torch.no_grad(), self.kit.autocast():
            encoded = self.encode(list(items.values()))
        # A vector is small enough to keep for any other system that wants it. A sequence is not.
        arrays = {
            name + kind: tensor.to("cpu", _STORED[kind]).numpy()
            for name, outputs in zip(items, encoded, strict=True)
            for kind, tensor in outputs.items()
            if kind in (output, "vector")
        }
        self.cache.put(arrays)
        return arrays

    def _zeros(self, output: str) -> Tensor:
        shape = (self.vector_width,) if output == "vector" else (1, self.sequence_width)
        return torch.zeros(shape, dtype=_STORED[output])


_STORED = {"vector": torch.float32, "sequence": torch.float16}
