"""GPTs: text and OCR only. A prompt filters out `Refute`, and an ensemble labels the rest."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from verifier.labels import Label
from verifier.systems.examples import Data, Example, Rows
from verifier.systems.features import Tokens
from verifier.systems.kit import Kit
from verifier.systems.loop import Trainer
from verifier.systems.network import Network
from verifier.systems.options import Options
from verifier.systems.pictures import words_in
from verifier.systems.tuning import Pair, PairClassifier, TunedText, tuning_defaults

MEMBERS = ("roberta", "deberta", "xlm-roberta", "albert")
PROMPT = (" So the claim is", ".")
# The masked word that speaks for each of the filter's classes.
WORDS = (" true", " false")


def _pairs(rows: Rows, kit: Kit) -> list[Pair]:
    claims = words_in([row.claim_image for row in rows], kit)
    documents = words_in([row.evidence_image for row in rows], kit)
    return [
        (f"{row.claim} {claim}".strip(), f"{row.evidence} {document}".strip())
        for row, claim, document in zip(rows, claims, documents, strict=True)
    ]


class Filter(TunedText):
    classes = ["other", Label.REFUTE]

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "roberta", PROMPT)
        self.words = [self.lower.words(word)[0] for word in WORDS]
        self.tail = len(self.lower.words(PROMPT[1])) + 2  # From the masked word to the closing token.
        self.word_scores = self.lower.model.head.forward  # Frozen, and so kept out of the module.
        self.bias = nn.Parameter(torch.zeros(len(WORDS)))

    def inputs(self, rows: Rows) -> tuple[Tokens]:
        return (self.lower.sequences(_pairs(rows, self.kit)),)

    def target(self, row: Example) -> str:
        return self.classes[row.label == Label.REFUTE]

    def forward(self, tokens: Tokens) -> Tensor:
        masked = self.read(tokens).values[range(len(tokens.mask)), tokens.mask.sum(1) - self.tail]
        return self.word_scores(masked)[:, self.words] + self.bias


class Member(PairClassifier):
    classes = [label for label in Label if label != Label.REFUTE]

    def inputs(self, rows: Rows) -> tuple[Tokens]:
        return (self.lower.sequences(_pairs(rows, self.kit)),)

    def target(self, row: Example) -> str | None:
        return None if row.label == Label.REFUTE else row.label


class Gpts(Network):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self.members = nn.ModuleDict({name: Member(kit, name) for name in self.needs(kit.options)})
        self.filter = Filter(kit)

    @classmethod
    def defaults(cls, cuda: bool) -> dict[str, Any]:
        return tuning_defaults(cuda)

    @classmethod
    def needs(cls, options: Options) -> tuple[str, ...]:
        return MEMBERS[: options.members]

    def fit(self, trainer: Trainer, data: Data) -> None:
        trainer.fit(self.filter, data, "the prompt")
        for name, member in self.members.items():
            trainer.fit(member, data, name)

    def chances(self, rows: Rows) -> np.ndarray:
        other, refute = self.filter.chances(rows).T
        votes = np.mean([member.chances(rows) for member in self.members.values()], 0)
        return np.column_stack([votes * other[:, None], refute])
