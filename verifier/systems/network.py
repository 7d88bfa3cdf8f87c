"""What every system and every trainable part of one is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import torch
from torch import nn

from verifier.labels import Label
from verifier.systems.examples import Data, Example, Rows, chunks
from verifier.systems.kit import Kit
from verifier.systems.options import Options

if TYPE_CHECKING:
    from verifier.systems.loop import Trainer


class Network(nn.Module):
    """`inputs` fetches frozen features, and `forward` turns them into one logit per class.

    Frozen backbones are no part of the module, so its state is just what was learnt.
    """

    classes: ClassVar[Sequence[str]] = list(Label)
    backbones: ClassVar[tuple[str, ...]] = ()
    library: ClassVar[str] = ""  # What training needs from the `systems` extra.

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.kit = kit

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, Any]:
        """Where the system's options differ from those of `Options`."""
        return {}

    @classmethod
    def needs(cls, options: Options) -> tuple[str, ...]:
        return cls.backbones

    def inputs(self, rows: Rows) -> tuple[Any, ...]:
        raise NotImplementedError

    def target(self, row: Example) -> str | None:
        """The row's class, or None if it teaches this network nothing."""
        return row.label

    def pretrained(self) -> list[nn.Parameter]:
        """The weights that learn at `tuned_rate`."""
        return []

    def examples(self, trainer: "Trainer", data: Data) -> Data:
        """The rows to learn from, given those of the file."""
        return data

    def fit(self, trainer: "Trainer", data: Data) -> None:
        trainer.fit(self, data)

    def chances(self, rows: Rows) -> np.ndarray:
        """One row of class probabilities for each of a few rows."""
        inputs = self.inputs(rows)
        with self.kit.autocast():
            return self(*inputs).float().softmax(1).cpu().numpy()

    def predict(self, rows: Rows) -> np.ndarray:
        self.eval()
        with torch.no_grad():
            answers = [self.chances(batch) for batch in chunks(rows, self.kit.options.batch)]
        return np.concatenate([np.empty((0, len(self.classes))), *answers])
